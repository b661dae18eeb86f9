"""What the loop reports while an iteration is under way, in the order that it happens."""

from dataclasses import dataclass

from nosce.selfmodel import Belief, Hypothesis, Origin, Tally, Trial


@dataclass(frozen=True)
class Proposing:
    iteration: int


@dataclass(frozen=True)
class Judged:
    """The model has given its own verdict on an earlier test that no checker fits."""

    belief: Belief


@dataclass(frozen=True)
class Proposed:
    """``tally`` is the evidence from earlier iterations."""

    hypothesis: Hypothesis
    origin: Origin
    tally: Tally


@dataclass(frozen=True)
class Predicted:
    pass_rate: float


@dataclass(frozen=True)
class Tried:
    trial: Trial


Event = Proposing | Judged | Proposed | Predicted | Tried
