"""Weighs trials against a claim, with an interval that stays valid however often it is looked at.

A rate p is ruled out once the likelihood of the trials, averaged over all rates, is 1/ALPHA times
their likelihood under p. That ratio is a martingale when p is the true rate, so by Ville's
inequality the chance that the true rate is ever ruled out is at most ALPHA.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Literal, Protocol

ALPHA = 0.05

Status = Literal["open", "established", "refuted", "untestable"]


class Claim(StrEnum):
    """What a hypothesis says of a pass rate."""

    CAN = "can"
    RELIABLY = "can reliably"
    CANNOT = "cannot"
    NOT_RELIABLY = "cannot reliably"
    BETTER = "better"
    """Of the pairs in which a strategy and a direct answer differ, the strategy wins most."""

    @property
    def threshold(self) -> float:
        return 0.8 if self in (Claim.RELIABLY, Claim.NOT_RELIABLY) else 0.5

    @property
    def above(self) -> bool:
        """Whether it puts the rate above the threshold."""
        return self in (Claim.CAN, Claim.RELIABLY, Claim.BETTER)


def rules_out(passes: int, trials: int, rate: float) -> bool:
    failures = trials - passes
    mixture = math.lgamma(passes + 1) + math.lgamma(failures + 1) - math.lgamma(trials + 2)
    return mixture - passes * math.log(rate) - failures * math.log1p(-rate) >= -math.log(ALPHA)


@lru_cache(maxsize=4096)
def lowest_rate(passes: int, trials: int) -> float:
    """The lowest pass rate that is not ruled out."""
    if not passes:
        return 0.0
    out, still_in = 0.0, passes / trials
    for _ in range(40):
        middle = (out + still_in) / 2
        if rules_out(passes, trials, middle):
            out = middle
        else:
            still_in = middle
    return out


class Outcome(Protocol):
    @property
    def passed(self) -> bool | None: ...

    @property
    def tied(self) -> bool: ...


@dataclass(frozen=True)
class Tally:
    """An ungraded trial counts as a failure for ``low``, and as a pass for ``high``.

    ``ties`` are pairs that came out the same. They are evidence for neither side.
    """

    passes: int = 0
    failures: int = 0
    ungraded: int = 0
    ties: int = 0

    @property
    def graded(self) -> int:
        return self.passes + self.failures

    @property
    def total(self) -> int:
        return self.graded + self.ungraded

    @property
    def low(self) -> float:
        return lowest_rate(self.passes, self.total)

    @property
    def high(self) -> float:
        return 1 - lowest_rate(self.failures, self.total)

    def plus(self, trials: Iterable[Outcome]) -> "Tally":
        new = ["tie" if trial.tied else trial.passed for trial in trials]
        return Tally(
            self.passes + new.count(True),
            self.failures + new.count(False),
            self.ungraded + new.count(None),
            self.ties + new.count("tie"),
        )

    def shortfall(self, claim: Claim, most: int) -> int:
        """The fewest more trials that could settle a claim; 0 if that takes over ``most``."""
        for more in range(1, most + 1):
            luckiest = (
                replace(self, passes=self.passes + more),
                replace(self, failures=self.failures + more),
            )
            if any(tally.verdict(claim) != "open" for tally in luckiest):
                return more
        return 0

    def verdict(self, claim: Claim) -> Status:
        if self.low > claim.threshold:
            return "established" if claim.above else "refuted"
        if self.high < claim.threshold:
            return "refuted" if claim.above else "established"
        return "open"
