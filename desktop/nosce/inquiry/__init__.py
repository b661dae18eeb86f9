"""The loop: constitution, hypothesis, prediction, test, evaluation, self-knowledge."""

from nosce.inquiry.away import Away, Digest
from nosce.inquiry.constitution import Constitution
from nosce.inquiry.events import (
    Event,
    Judged,
    Predicted,
    Proposed,
    Proposing,
    Rewritten,
    Spent,
    Tried,
    Waiting,
)
from nosce.inquiry.explorer import Explorer, subject_name
from nosce.inquiry.journal import Iteration, Journal
from nosce.inquiry.loop import Loop
from nosce.inquiry.pace import Limits
from nosce.inquiry.self_subject import SelfSubject
from nosce.inquiry.subjects import Finding, Findings, Quote, Topics
from nosce.inquiry.trials import hypothesis_from_file

__all__ = [
    "Away",
    "Constitution",
    "Digest",
    "Event",
    "Explorer",
    "Finding",
    "Findings",
    "Iteration",
    "Journal",
    "Judged",
    "Limits",
    "Loop",
    "Predicted",
    "Proposed",
    "Proposing",
    "Quote",
    "Rewritten",
    "SelfSubject",
    "Spent",
    "Topics",
    "Tried",
    "Waiting",
    "hypothesis_from_file",
    "subject_name",
]
