"""Works out which measured hypotheses would teach the most."""

import random
from collections.abc import Iterable, Mapping

from nosce.inquiry.tasks import TASKS, Params, Task
from nosce.selfmodel import Belief, Claim, Hypothesis


def hypothesis_on(task: Task, params: Params, claim: Claim) -> Hypothesis:
    test = {"task": task.name, "params": dict(params), "condition": "plain"}
    return Hypothesis(task.phrase(params), claim, test)


def offers(beliefs: Iterable[Belief], rng: random.Random) -> list[Hypothesis]:
    """The next untested hypothesis of each task; first those of the least explored families."""
    known = {belief.hypothesis.key: belief for belief in beliefs}
    tested = [TASKS.get(belief.hypothesis.test.get("task", "")) for belief in known.values()]
    families = [task.family for task in tested if task]
    tasks = sorted(
        TASKS.values(),
        key=lambda task: (tested.count(task), families.count(task.family), rng.random()),
    )
    return [hypothesis for task in tasks if (hypothesis := _next_for(task, known))]


def _next_for(task: Task, known: Mapping[str, Belief]) -> Hypothesis | None:
    """Find where the pass rate falls through 50%, then through 80%, then fill in the ladder."""
    untested = []
    highest = len(task.ladder)
    for claim in (Claim.CAN, Claim.RELIABLY):
        rungs = [hypothesis_on(task, params, claim) for params in task.ladder[:highest]]
        tallies = {n: known[rung.key].tally for n, rung in enumerate(rungs) if rung.key in known}
        passed = {n for n, tally in tallies.items() if tally.passes > claim.threshold * tally.total}
        highest = min(tallies.keys() - passed, default=len(rungs))
        lowest = max((n + 1 for n in passed if n < highest), default=0)
        if lowest < highest:
            # A third of the way up, not half: the ladders reach far past a small model.
            return rungs[lowest + (highest - lowest - 1) // 3]
        untested += [rung for rung in rungs if rung.key not in known]
    return untested[0] if untested else None
