from .agenda import Agenda, Concern
from .belief import Belief, Origin, Trial
from .confidence import Confidence, Estimate
from .evidence import Claim, Status, Tally
from .forms import Facet
from .hypothesis import SELF_GRADING, Grade, Hypothesis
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
