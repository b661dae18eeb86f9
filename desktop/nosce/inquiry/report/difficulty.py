"""Pass rate against difficulty, for each task."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from nosce.inquiry.conditions import CONDITIONS
from nosce.inquiry.report.figures import (
    INTERVALS,
    Figure,
    Plot,
    Section,
    Series,
    Table,
    interval_of,
    point_of,
)
from nosce.inquiry.tasks import TASKS, Params, Task
from nosce.selfmodel import Belief, Claim
from nosce.selfmodel.forms import DIRECT, Form, TaskTest

# Where a parameter's own name would not tell a reader what varies.
_MEANINGS = {
    "left": "digits",
    "right": "digits",
    "longest": "length, at most",
    "points": "items",
    "asked": "question",
}


class TestKey(NamedTuple):
    """What was asked, whatever was claimed of it. ``params`` is JSON."""

    task: str
    params: str
    condition: str

    @classmethod
    def of(cls, form: Form) -> Self:
        if isinstance(form, TaskTest):
            return cls(form.task, json.dumps(form.params, sort_keys=True), form.condition)
        return cls("", json.dumps(form.stored, sort_keys=True), DIRECT)


def best_evidence(beliefs: Iterable[Belief]) -> dict[TestKey, Belief]:
    """For each test, the belief with the most trials.

    Two claims on one test may have drawn the same items, so their trials are not added up.
    """
    best: dict[TestKey, Belief] = {}
    for belief in sorted(beliefs, key=lambda belief: belief.tally.graded):
        hypothesis = belief.hypothesis
        compared = hypothesis.claim == Claim.BETTER
        if hypothesis.grade == "measured" and belief.tally.graded and not compared:
            best[TestKey.of(hypothesis.form)] = belief
    return best


def difficulty(beliefs: Iterable[Belief]) -> Section:
    tested: dict[str, dict[TestKey, Belief]] = {}
    for test, belief in best_evidence(beliefs).items():
        tested.setdefault(test.task, {})[test] = belief
    families = list(dict.fromkeys(task.family for task in TASKS.values()))
    tasks = [task for task in TASKS.values() if task.name in tested]
    if not tasks:
        return Section(
            "No task measured yet",
            "Run the loop. It makes each task harder until the model starts to fail.",
        )
    conditions = sorted({test.condition for task in tasks for test in tested[task.name]} - {DIRECT})
    looks = {condition: look for look, condition in enumerate([DIRECT, *conditions])}
    tasks.sort(key=lambda task: families.index(task.family))
    return Section(
        "Where its abilities end",
        f"It has been measured on {len(tasks)} of {len(TASKS)} tasks. A dot is the share it got "
        "right, and its bar is how far off that could be. A bar wholly above the dashed line "
        "means that it can; wholly below, that it usually fails.",
        tuple(_figure(task, tested[task.name], looks) for task in tasks),
    )


def _figure(task: Task, tested: Mapping[TestKey, Belief], looks: Mapping[str, int]) -> Figure:
    rungs = _rungs(task, [json.loads(test.params) for test in tested])
    series, ordered = [], []
    for condition, look in looks.items():
        placed = {
            rungs.index(json.loads(test.params)): belief
            for test, belief in tested.items()
            if test.condition == condition
        }
        if not placed:
            continue
        places = sorted(placed)
        ordered += [placed[place] for place in places]
        points = tuple(point_of(x, placed[x].tally, named(placed[x])) for x in places)
        words = CONDITIONS[condition].words if condition in CONDITIONS else condition
        name = "Asked plainly" if condition == DIRECT else words
        alone = all(test.condition == DIRECT for test in tested)
        series.append(Series("" if alone else name[:1].upper() + name[1:], points, look))
    varied = [key for key in rungs[0] if len({str(rung.get(key)) for rung in rungs}) > 1]
    labels = (dict.fromkeys(str(rung.get(key, "")) for key in varied) for rung in rungs)
    meaning = " and ".join(dict.fromkeys(_MEANINGS.get(key, key) for key in varied))
    plot = Plot(
        tuple(series),
        (-0.5, len(rungs) - 0.5),
        tuple((x, _tick("&".join(label))) for x, label in enumerate(labels)),
        f"{meaning.capitalize().replace('_', ' ')} · harder →" if varied else "",
        height=92,
        rule=Claim.CAN.threshold,
        dodged=True,
    )
    rows = tuple(
        (named(each), f"{each.tally.passes} of {each.tally.graded}", interval_of(each.tally))
        for each in ordered
    )
    plain = [each for each in ordered if TestKey.of(each.hypothesis.form).condition == DIRECT]
    return Figure(
        task.name.replace("-", " ").capitalize().replace("Json", "JSON"),
        _edge(plain or ordered),
        plot,
        f"{INTERVALS} Where a test has several beliefs, the one with the most trials is shown.",
        Table(("Test", "Right", "Interval"), rows),
        group=task.family.capitalize(),
    )


def _rungs(task: Task, tested: Sequence[Params]) -> list[Params]:
    """The ladder, with any other parameters that were tested: in their place, if numbers."""
    rungs = list(task.ladder)
    rungs += [params for n, params in enumerate(tested) if params not in [*rungs, *tested[:n]]]
    if all(isinstance(rung.get(key), int) for rung in rungs for key in rungs[0]):
        sizes = [[rung[key] for key in rungs[0]] for rung in rungs]
        ladder = sizes[: len(task.ladder)]
        if ladder in (sorted(ladder), sorted(ladder, reverse=True)):
            order = sorted(range(len(rungs)), key=sizes.__getitem__, reverse=ladder[0] > ladder[-1])
            return [rungs[place] for place in order]
    return rungs


def _edge(beliefs: Sequence[Belief]) -> str:
    """The hardest thing that it can do and the easiest that it cannot, from easy to hard."""
    threshold = Claim.CAN.threshold
    able = [each.hypothesis.ability for each in beliefs if each.tally.low > threshold]
    unable = [each.hypothesis.ability for each in beliefs if each.tally.high < threshold]
    said = [f"I can {ability}." for ability in able[-1:]]
    said += [f"I usually fail to {ability}." for ability in unable[:1]]
    return " ".join(said) or f"I do not know yet whether I can {beliefs[0].hypothesis.ability}."


def _tick(value: str) -> str:
    return value if len(value) == 1 else value.upper() if value == "us" else value.capitalize()


def named(belief: Belief) -> str:
    ability = belief.hypothesis.ability
    return ability[:1].upper() + ability[1:]
