"""Claims with known true rates, judged as the loop judges them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nosce.selfmodel import Tally

CLAIMS = 4000


@dataclass
class Shares:
    right: float
    wrong: float


@cache
def _verdicts(claim, total):
    """By the number of passes: 1 where the rate is found above the threshold, -1 where below."""
    above, below = ("established", "refuted")[:: 1 if claim.above else -1]
    side = {above: 1, below: -1, "open": 0}
    return np.array([side[Tally(n, total - n).verdict(claim)] for n in range(total + 1)])


def simulate(claim, rate, batch, trials):
    """Looks after every batch. At a rate equal to the threshold, either verdict is wrong."""
    rng = np.random.default_rng(0)
    passes, sides = np.zeros(CLAIMS, int), np.zeros(CLAIMS, int)
    for total in range(batch, trials + 1, batch):
        passes += rng.binomial(batch, rate, CLAIMS)
        sides = np.where(sides, sides, _verdicts(claim, total)[passes])
    right = (sides != 0) & (sides == np.sign(rate - claim.threshold))
    return Shares(right.mean(), ((sides != 0) & ~right).mean())
