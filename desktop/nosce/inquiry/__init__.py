"""The loop: constitution, hypothesis, prediction, test, evaluation, self-knowledge."""

from nosce.inquiry.events import Event, Judged, Predicted, Proposed, Proposing, Tried
from nosce.inquiry.journal import Iteration, Journal
from nosce.inquiry.loop import Loop
from nosce.inquiry.self_subject import SelfSubject
from nosce.inquiry.trials import hypothesis_from_file

__all__ = [
    "Event",
    "Iteration",
    "Journal",
    "Judged",
    "Loop",
    "Predicted",
    "Proposed",
    "Proposing",
    "SelfSubject",
    "Tried",
    "hypothesis_from_file",
]
