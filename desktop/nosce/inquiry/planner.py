"""Works out which measured hypotheses would teach the most."""

import random
from collections.abc import Iterable, Mapping, Sequence

from nosce.inquiry import comparisons
from nosce.inquiry.tasks import TASKS, Params, Task
from nosce.selfmodel import Belief, Claim, Hypothesis

_COMPARING_SHARE = 0.4
# Tasks and rungs. Knowledge calibrates confidence, and arithmetic has a tool that may be adopted.
_FIRST = (
    ("general-knowledge", 1),
    ("multiplication", 2),
    ("general-knowledge", 2),
    ("addition", 3),
    ("vocabulary", 1),
    ("division", 2),
    ("general-knowledge", 0),
    ("subtraction", 3),
)


def hypothesis_on(task: Task, params: Params, claim: Claim) -> Hypothesis:
    test = {"task": task.name, "params": dict(params), "condition": "direct"}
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


def errand(
    measured: Sequence[Belief], unfinished: Sequence[Belief], rng: random.Random
) -> Hypothesis | None:
    """What the planner would rather do than test the next task.

    First come the tests whose results change chat the most.
    """
    known = {belief.hypothesis.key for belief in measured}
    for name, rung in _FIRST:
        hypothesis = hypothesis_on(TASKS[name], TASKS[name].ladder[rung], Claim.CAN)
        if hypothesis.key not in known:
            return hypothesis
    unsettled = [belief for belief in unfinished if belief.wants_trials]
    # The turn goes to an unsettled belief the more surely, the more are waiting.
    if rng.random() < min(len(unsettled) / 4, 0.6):
        return min(unsettled, key=lambda belief: belief.tally.total + belief.tally.ties).hypothesis
    untried = [h for h in comparisons.worth_trying(measured) if h.key not in known]
    return rng.choice(untried) if untried and rng.random() < _COMPARING_SHARE else None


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
