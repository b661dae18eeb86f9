"""Whether the confidence that chat shows comes true, on answers that it was not fitted on."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nosce.inquiry.report.differences import Z
from nosce.inquiry.report.figures import Figure, Plot, Point, Section, Series, Table
from nosce.inquiry.report.words import in_points
from nosce.record import Record
from nosce.selfmodel.calibration import of_answers
from nosce.selfmodel.confidence import Example, Predictor
from nosce.selfmodel.rows import TEST_IF_TASK, task_test
from nosce.text.writing import counted

FEWEST = 30
_MOST_RATED = 1500
_MOST_FITTED = 6000
_REFITS = 10
# A fit is dear, and changes little until its evidence has grown by this share.
_GROWTH = 0.2
# The average gap between confidence and outcome, up to which each of these is said.
_CLOSE, _ROUGH = 0.05, 0.12
_BY_CHANCE = 1.4


class GradedAnswer(NamedTuple):
    iteration: int
    example: Example


class Rated(NamedTuple):
    """``average`` is the share right among the answers that ``chance`` was fitted on."""

    chance: float
    right: bool
    average: float


def read_answers(record: Record, owner: str) -> list[GradedAnswer]:
    """Oldest first. An item that came up under two beliefs is kept once, or it would leak."""
    rows = record.all(
        f"SELECT iteration_id, item, prompt, signals, passed, {TEST_IF_TASK}"
        " FROM trials t CROSS JOIN beliefs b ON b.id = belief_id"
        " JOIN memories m ON m.id = b.memory_id"
        " WHERE owner = ? AND NOT forgotten AND signals IS NOT NULL AND passed IS NOT NULL"
        " ORDER BY t.id DESC LIMIT ?",
        [owner, _MOST_RATED + _MOST_FITTED],
    )
    answers: dict[tuple[str | None, str], GradedAnswer] = {}
    for iteration, item, prompt, signals, passed, stored in reversed(rows):
        test = task_test(stored)
        example = Example(prompt, json.loads(signals), bool(passed), test)
        answers.setdefault((test.task if test else None, item), GradedAnswer(iteration, example))
    return list(answers.values())


def rate(answers: Sequence[GradedAnswer]) -> list[Rated]:
    """The latest answers, each with the confidence that earlier iterations alone would give it."""
    examples, rated = [answer.example for answer in answers], []
    for start, end in _stretches(answers):
        earlier = examples[max(0, start - _MOST_FITTED) : start]
        scales = {of_answers(each.signals) for each in examples[start:end]}
        predictors = {scale: Predictor(earlier[::-1], scale) for scale in scales}
        average = (sum(example.right for example in earlier) + 1) / (len(earlier) + 2)
        for each in examples[start:end]:
            estimate = predictors[of_answers(each.signals)].estimate(each.question, each.signals)
            rated.append(Rated(estimate.chance, each.right, average))
    return rated


def _stretches(answers: Sequence[GradedAnswer]) -> Iterator[tuple[int, int]]:
    """Runs of whole iterations, since the trials of one iteration rise and fall together."""
    least = min(len(answers), _MOST_RATED) / _REFITS
    start = end = 0
    for _, iteration in groupby(answers, lambda answer: answer.iteration):
        end += len(list(iteration))
        if end <= len(answers) - _MOST_RATED:
            start = end
        elif end - start >= max(least, _GROWTH * start) or end == len(answers):
            yield start, end
            start = end


def calibration(rated: Sequence[Rated]) -> Section:
    if len(rated) < FEWEST:
        return Section(
            "Too few answers to check its confidence",
            f"This takes {FEWEST} graded answers to factual questions, and it has {len(rated)}. "
            "Run the loop for a few more iterations.",
        )
    count = 10 if len(rated) >= 300 else 5
    bands: dict[int, list[Rated]] = {}
    for each in sorted(rated):
        bands.setdefault(min(int(each.chance * count), count - 1), []).append(each)
    points, rows, gap, noise = [], [], 0.0, 0.0
    for number, band in bands.items():
        said, right = fmean(each.chance for each in band), sum(each.right for each in band)
        low, high = wilson(right, len(band))
        gap += abs(said * len(band) - right) / len(rated)
        noise += math.sqrt(sum(each.chance * (1 - each.chance) for each in band)) / len(rated)
        tip = f"About {said:.0%} sure: right on {right} of {len(band)} ({low:.0%} to {high:.0%})"
        points.append(Point(said, right / len(band), tip, (low, high)))
        rows.append(
            (
                f"{number / count:.0%} to {(number + 1) / count:.0%}",
                f"{said:.0%}",
                f"{right / len(band):.0%} · {right} of {len(band)}",
                f"{low:.0%} to {high:.0%}",
            )
        )
    ideal = Series("If it were exact", (Point(0, 0, ""), Point(1, 1, "")), None)
    plot = Plot(
        (Series("Answers, grouped by confidence", tuple(points)), ideal),
        (0, 1),
        tuple((step / 4, f"{step / 4:.0%}") for step in range(5)),
        "The confidence that chat would have shown",
        "How often it was right",
        height=230,
    )
    numbers = Table(("Confidence", "On average", "It was right", "95% interval"), tuple(rows))
    figure = Figure("Confidence against outcome", _finding(rated), plot, _method(rated), numbers)
    return Section(
        _headline(rated, gap, noise),
        f"Each of {counted(len(rated), 'test answer')} is rated as chat would rate it, from "
        f"earlier iterations only. Confidence and outcome are {in_points(gap)} apart on average.",
        (figure,),
    )


def wilson(right: int, count: int) -> tuple[float, float]:
    middle = (right + Z**2 / 2) / (count + Z**2)
    half = Z * math.sqrt(right * (count - right) / count + Z**2 / 4) / (count + Z**2)
    return max(0.0, middle - half), min(1.0, middle + half)


def auroc(rated: Sequence[Rated]) -> float | None:
    """The chance that a right answer is rated above a wrong one, if there are both."""
    gaps = np.subtract.outer(
        [each.chance for each in rated if each.right],
        [each.chance for each in rated if not each.right],
    )
    return float((np.sign(gaps).mean() + 1) / 2) if gaps.size else None


def _headline(rated: Sequence[Rated], gap: float, noise: float) -> str:
    """``noise`` is the gap of an exact confidence if every band is one standard deviation out."""
    excess = fmean(each.chance - each.right for each in rated)
    if gap <= _CLOSE:
        return "Its confidence is close to how often it is right"
    if gap <= _BY_CHANCE * noise:
        return "Its confidence is no further out than chance would explain"
    if abs(excess) > max(_CLOSE, gap / 2):
        return f"It is {'surer' if excess > 0 else 'less sure'} than its results warrant"
    return f"Its confidence is a {'rough' if gap <= _ROUGH else 'poor'} guide"


def _finding(rated: Sequence[Rated]) -> str:
    ends = {
        "at least 80%": [each.right for each in rated if each.chance >= 0.8],
        "under 40%": [each.right for each in rated if each.chance < 0.4],
    }
    said = [
        f"When {level} sure, it was right on {sum(outcomes):,} of {len(outcomes):,}."
        for level, outcomes in ends.items()
        if outcomes
    ]
    return " ".join([*said, "Dots below the dashed line show overconfidence."])


def _method(rated: Sequence[Rated]) -> str:
    brier = fmean((each.chance - each.right) ** 2 for each in rated)
    baseline = fmean((each.average - each.right) ** 2 for each in rated)
    separation = auroc(rated)
    return (
        f"The Brier score is {brier:.3f}, against {baseline:.3f} for always giving the share right "
        "so far; lower is better. "
        + ("" if separation is None else f"AUROC is {separation:.2f}; 0.5 is a coin toss. ")
        + f"The latest trials are cut into at most {_REFITS} runs of whole iterations, and each "
        "run is rated by chat's predictor, fitted only on the trials before it, from starting "
        "weights that came from the starter model. A repeated item "
        "counts once, and your marks are left out. These are the loop's questions, so yours may "
        "go differently. The bars are 95% Wilson intervals, which are somewhat too narrow, since "
        "answers on one task rise and fall together."
    )
