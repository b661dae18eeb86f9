import random

from nosce.inquiry import planner
from nosce.inquiry.tasks import TASKS
from nosce.selfmodel import Belief, Claim, Tally


def explore(steps, edge):
    """What the planner tests, for a model that passes each task's first ``edge`` rungs."""
    beliefs = []
    for _ in range(steps):
        hypothesis = planner.offers(beliefs, random.Random(0))[0]
        rung = TASKS[hypothesis.test["task"]].ladder.index(hypothesis.test["params"])
        tally = Tally(30) if rung < edge else Tally(0, 30)
        status = tally.verdict(hypothesis.claim)
        beliefs.append(
            Belief(
                "1", hypothesis, "", status, "measured", "limit", "planner", tally, False, "", ""
            )
        )
    return [belief.hypothesis for belief in beliefs]


def test_every_task_is_tried_before_any_is_tried_twice():
    assert {h.test["task"] for h in explore(len(TASKS), edge=1)} == TASKS.keys()


def test_it_brackets_the_edge_before_it_asks_about_reliability():
    tested = [h for h in explore(4 * len(TASKS), edge=2) if h.test["task"] == "addition"]
    ladder = TASKS["addition"].ladder
    steps = [(h.claim, ladder.index(h.test["params"])) for h in tested]
    first_strong = [claim for claim, _ in steps].index(Claim.RELIABLY)
    assert {(Claim.CAN, 1), (Claim.CAN, 2)} <= set(steps[:first_strong])
    assert steps[first_strong][1] < 2
