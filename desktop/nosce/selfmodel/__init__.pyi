from .agenda import Agenda, Concern
from .belief import SELF_GRADING, Belief, Facet, Grade, Hypothesis, Origin, Trial
from .confidence import Confidence, Estimate
from .evidence import Claim, Status, Tally
from .store import Beliefs

__all__ = [
    "SELF_GRADING",
    "Agenda",
    "Belief",
    "Beliefs",
    "Claim",
    "Concern",
    "Confidence",
    "Estimate",
    "Facet",
    "Grade",
    "Hypothesis",
    "Origin",
    "Status",
    "Tally",
    "Trial",
]
