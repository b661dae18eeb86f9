"""Trials, and the belief that comes of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from nosce.selfmodel.evidence import Status, Tally
from nosce.selfmodel.forms import Facet
from nosce.selfmodel.hypothesis import Grade, Hypothesis

Origin = Literal["invented", "picked", "planner", "user"]


@dataclass(frozen=True)
class Trial:
    """``passed`` is None where the reply was not graded. ``item`` names what was asked.

    A paired trial sets a strategy's ``reply`` against the direct one, its ``baseline``: it is
    passed if only the strategy was right, failed if only the baseline was, or else ``tied``.
    """

    item: str
    prompt: str
    reply: str
    expected: str
    passed: bool | None
    baseline: str | None = None
    tied: bool = False
    signals: Mapping[str, float] | None = None


@dataclass(frozen=True)
class Belief:
    """``status`` is the verdict on ``hypothesis``; ``statement`` is what the model now holds.

    A self-judged one has ``self_grading``: how often the model's verdicts have agreed with code's.
    """

    id: str
    hypothesis: Hypothesis
    statement: str
    status: Status
    grade: Grade
    facet: Facet
    origin: Origin
    tally: Tally
    exhausted: bool
    memory_id: str
    time: str
    self_grading: Tally | None = None

    @property
    def settled(self) -> bool:
        return self.status in ("established", "refuted")

    @property
    def wants_trials(self) -> bool:
        return self.status == "open" and self.grade == "measured" and not self.exhausted
