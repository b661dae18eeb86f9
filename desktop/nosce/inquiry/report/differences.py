"""Whether one side is ahead of another on average, or only by chance."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import NamedTuple, Self

FEWEST_CLUSTERS = 10
"""With fewer, an interval would be too loose an approximation to quote."""

Z = 1.96


class Difference(NamedTuple):
    """A difference between two rates, give or take ``margin`` at 95% confidence."""

    size: float
    margin: float

    @classmethod
    def of(cls, differences: Sequence[tuple[Hashable, float]]) -> Self:
        """The mean of differences, each with its cluster: those of one are not independent."""
        size = fmean(difference for _, difference in differences)
        residuals: dict[Hashable, float] = defaultdict(float)
        for cluster, difference in differences:
            residuals[cluster] += difference - size
        count = len(residuals)
        if count < FEWEST_CLUSTERS:
            return cls(size, math.inf)
        error = math.hypot(*residuals.values()) * math.sqrt(count / (count - 1)) / len(differences)
        student = Z + 2.8 / (count - 1)  # Close to Student's t, and never under it.
        return cls(size, student * error)

    @property
    def known(self) -> bool:
        """Whether there is enough to put an interval on it."""
        return math.isfinite(self.margin)

    @property
    def sign(self) -> int:
        """Zero unless the interval is all on one side."""
        return (self.size > self.margin) - (self.size < -self.margin)

    def __str__(self) -> str:
        low, high = 100 * (self.size - self.margin), 100 * (self.size + self.margin)
        bounds = f" (95% interval {low:+.1f} to {high:+.1f})" if self.known else ""
        return f"{100 * self.size:+.1f} points{bounds}"
