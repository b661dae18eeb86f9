"""Whether another model has measured better than this one, on tests that both have taken."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nosce.selfmodel.store import Beliefs

KNOWLEDGE = ("general-knowledge", "everyday-questions", "several-facts")
# One-sided, at 5%. It decides an offer, and no belief rests on it.
_SURE = 1.645


class Rival(NamedTuple):
    """``theirs`` and ``ours`` are shares of right answers, on the same mix of tests."""

    name: str
    theirs: float
    ours: float


def better_model(
    ours: Beliefs, others: Mapping[str, Beliefs], tasks: Sequence[str]
) -> Rival | None:
    """The best of those that are surely better, by the Cochran-Mantel-Haenszel test."""
    own, found = _results(ours, tasks) if others else {}, []
    for name, beliefs in others.items():
        gain = variance = weights = base = 0.0
        for test, (passes, total) in _results(beliefs, tasks).items():
            if test in own:
                our_passes, our_total = own[test]
                both = total + our_total
                weight, rate = total * our_total / both, (passes + our_passes) / both
                weights += weight
                base += weight * our_passes / our_total
                gain += weight * (passes / total - our_passes / our_total)
                variance += weight * rate * (1 - rate) * both / (both - 1)
        if gain > _SURE * math.sqrt(variance):
            found.append(Rival(name, (base + gain) / weights, base / weights))
    return max(found, key=lambda rival: rival.theirs - rival.ours, default=None)


def _results(beliefs: Beliefs, tasks: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Of several beliefs on one test, that with the most trials, since they share items."""
    held = (b for task in tasks for b in beliefs.on_task(task) if b.hypothesis.claim != "better")
    return {
        str(belief.hypothesis.form): (belief.tally.passes, belief.tally.total)
        for belief in sorted(held, key=lambda belief: belief.tally.total)
        if belief.tally.total
    }
