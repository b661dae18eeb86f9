from .away import Away, Digest
from .constitution import Constitution
from .events import (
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
from .explorer import Explorer, subject_name
from .journal import Iteration, Journal
from .loop import Loop
from .matching import method_of
from .pace import Limits
from .self_subject import SelfSubject
from .subjects import Finding, Findings, Quote, Topics
from .trials import hypothesis_from_file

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
    "method_of",
    "subject_name",
]
