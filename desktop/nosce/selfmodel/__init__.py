"""What the model holds about itself, and the evidence for it."""

from nosce.selfmodel.agenda import Agenda, Concern
from nosce.selfmodel.belief import SELF_GRADING, Belief, Facet, Grade, Hypothesis, Origin, Trial
from nosce.selfmodel.confidence import Confidence, Estimate
from nosce.selfmodel.evidence import Claim, Status, Tally
from nosce.selfmodel.store import Beliefs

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
