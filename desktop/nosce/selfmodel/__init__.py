"""What the model holds about itself, and the evidence for it."""

from nosce.selfmodel.belief import Belief, Facet, Grade, Hypothesis, Origin, Trial
from nosce.selfmodel.evidence import Claim, Status, Tally
from nosce.selfmodel.store import Beliefs

__all__ = [
    "Belief",
    "Beliefs",
    "Claim",
    "Facet",
    "Grade",
    "Hypothesis",
    "Origin",
    "Status",
    "Tally",
    "Trial",
]
