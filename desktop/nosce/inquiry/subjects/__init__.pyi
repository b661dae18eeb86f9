from .findings import Finding, Findings
from .quotes import Quote
from .topic import TopicSubject
from .topics import Topics, topic_name
from .user import UserSubject

__all__ = [
    "Finding",
    "Findings",
    "Quote",
    "TopicSubject",
    "Topics",
    "UserSubject",
    "topic_name",
]
