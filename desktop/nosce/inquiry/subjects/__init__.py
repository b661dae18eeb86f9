"""The subjects other than the model itself: the user, and topics. Their evidence is quotes."""

from nosce.inquiry.subjects.findings import Finding, Findings
from nosce.inquiry.subjects.quotes import Quote
from nosce.inquiry.subjects.topic import TopicSubject
from nosce.inquiry.subjects.topics import Topics, topic_name
from nosce.inquiry.subjects.user import UserSubject

__all__ = [
    "Finding",
    "Findings",
    "Quote",
    "TopicSubject",
    "Topics",
    "UserSubject",
    "topic_name",
]
