"""The chance that a claim is right, learnt from one model's trials and the user's marks."""

import json
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nosce.record import Record
from nosce.selfmodel import calibration
from nosce.selfmodel.calibration import Scale
from nosce.selfmodel.forms import TaskTest
from nosce.selfmodel.likeness import Likeness
from nosce.selfmodel.rows import TEST_IF_TASK, task_test

_MOST_EXAMPLES = 6000
_ENOUGH_EXAMPLES = 48
_ENOUGH_KINDS = 4
# Trials of one test rise and fall together, so a test counts as at most this many examples.
_WORTH_OF_A_TEST = 12
_ALIKE = 0.6
_MOST_ALIKE = 40
_SAME_TASK_SHARE = 0.8

_TRIALS = f"""
    SELECT prompt, signals, passed, claims, {TEST_IF_TASK}
    FROM trials t JOIN beliefs b ON b.id = belief_id JOIN memories m ON m.id = b.memory_id
    WHERE owner = :owner AND NOT forgotten
        AND (signals IS NOT NULL AND passed IS NOT NULL OR claims IS NOT NULL)
    ORDER BY t.id DESC LIMIT :most
"""
# A mark on a claim says more than one on its reply, which then does not count as well.
_MARKS = """
    SELECT q.text, r.signals, marked FROM replies r JOIN memories q ON q.id = question_id
    WHERE owner = :owner AND marked IS NOT NULL AND signals IS NOT NULL AND NOT q.forgotten
        AND NOT EXISTS (SELECT 1 FROM claims WHERE reply_id = r.memory_id AND marked IS NOT NULL)
    UNION ALL
    SELECT q.text, c.signals, c.marked FROM claims c CROSS JOIN replies r ON r.memory_id = reply_id
        JOIN memories q ON q.id = question_id
    WHERE owner = :owner AND c.marked IS NOT NULL AND c.signals IS NOT NULL AND NOT q.forgotten
"""


@dataclass(frozen=True)
class Example:
    """``test`` is that of the task which it came from, if any."""

    question: str
    signals: Mapping[str, float]
    right: bool
    test: TaskTest | None = None


@dataclass(frozen=True)
class Estimate:
    """Of ``similar`` past questions, it was ``right`` on so many."""

    chance: float
    similar: int
    right: int
    examples: int
    provisional: bool


class Predictor:
    """One fit for all questions, then a shift towards how it did on similar ones."""

    def __init__(self, examples: Sequence[Example], scale: Scale = calibration.ANSWER) -> None:
        usable = [(e, row) for e in examples if (row := _features(scale, e.signals))]
        self._scale, examples = scale, [example for example, _ in usable]
        self._examples = examples
        self._rows = np.reshape([row for _, row in usable], (len(usable), len(scale.prior)))
        self._outcomes = np.array([example.right for example in examples], float)
        kinds = [example.test and str(example.test) for example in examples]
        sizes = Counter(kinds)
        weights = [min(1, _WORTH_OF_A_TEST / sizes[kind]) if kind else 1 for kind in kinds]
        self._coefficients = scale.fit(self._rows, self._outcomes, np.array(weights, float))
        self._likeness = Likeness([example.question for example in examples])
        varied = len(sizes) >= _ENOUGH_KINDS or sizes[None] >= _ENOUGH_EXAMPLES
        self.provisional = len(examples) < _ENOUGH_EXAMPLES or not varied

    def estimate(self, question: str, signals: Mapping[str, float]) -> Estimate:
        alike, likeness = self._alike(question)
        outcomes = self._outcomes[alike]
        shift = calibration.local_shift(self._rows[alike] @ self._coefficients, outcomes, likeness)
        chance = calibration.chance(self._coefficients @ self._scale.features(signals) + shift)
        return Estimate(
            chance=round(min(max(float(chance), 0.01), 0.99), 4),
            similar=len(alike),
            right=int(outcomes.sum()),
            examples=len(self._examples),
            provisional=self.provisional,
        )

    def task_like(self, question: str) -> TaskTest | None:
        tests = [self._examples[number].test for number in self._alike(question)[0]]
        if not tests or tests[0] is None:
            return None
        same = sum(test is not None and test.task == tests[0].task for test in tests)
        return tests[0] if same >= _SAME_TASK_SHARE * len(tests) else None

    def _alike(self, question: str) -> tuple[NDArray[np.intp], calibration.Array]:
        likeness = self._likeness.to(question)
        nearest = np.argsort(-likeness, kind="stable")[:_MOST_ALIKE]
        alike = nearest[likeness[nearest] >= _ALIKE]
        return alike, likeness[alike]


class Confidence:
    """Refits whenever the evidence has changed, in whichever process. Any thread may call it."""

    def __init__(self, record: Record, owner: str) -> None:
        self._record, self.owner = record, owner
        self._lock = threading.Lock()
        self._fitted: dict[Scale, tuple[object, Predictor]] = {}

    @property
    def provisional(self) -> bool:
        """Whether it has too few graded answers to be calibrated."""
        scales = (calibration.ANSWER, calibration.WORDED_ANSWER)
        return all(self._predictor(scale).provisional for scale in scales)

    def estimate(self, question: str, signals: Mapping[str, float]) -> Estimate:
        """Of the one answer that a question wants."""
        return self._predictor(calibration.of_answers(signals)).estimate(question, signals)

    def estimate_claim(self, question: str, signals: Mapping[str, float]) -> Estimate:
        """Of any claim in a reply."""
        scale = calibration.CLAIM if "overall" in signals else calibration.WORDED_CLAIM
        return self._predictor(scale).estimate(question, signals)

    def task_like(self, question: str) -> TaskTest | None:
        """The test of past trials that a question resembles."""
        return self._predictor(calibration.WORDED_ANSWER).task_like(question)

    def test_like(self, question: str) -> Mapping[str, Any] | None:
        """``task_like``, as it is stored."""
        form = self.task_like(question)
        return form.stored if form else None

    def _predictor(self, scale: Scale = calibration.ANSWER) -> Predictor:
        arguments = {"owner": self.owner, "most": _MOST_EXAMPLES}
        totals = (
            "SELECT total(passes), total(failures), total(ungraded) FROM beliefs JOIN memories m"
            " ON m.id = memory_id WHERE owner = :owner AND NOT forgotten"
        )
        evidence = [[*map(tuple, self._record.all(sql, arguments))] for sql in (totals, _MARKS)]
        with self._lock:
            if scale not in self._fitted or self._fitted[scale][0] != evidence:
                examples = [Example(text, json.loads(s), bool(v)) for text, s, v in evidence[1]]
                for prompt, signals, passed, claims, stored in self._record.all(_TRIALS, arguments):
                    graded = json.loads(claims) if claims else [json.loads(signals)]
                    test = task_test(stored)
                    examples += [
                        Example(prompt, each, bool(each.get("right", passed)), test)
                        for each in graded
                        if isinstance(each, dict)
                    ]
                self._fitted[scale] = (evidence, Predictor(examples, scale))
            return self._fitted[scale][1]


def _features(scale: Scale, signals: Mapping[str, float]) -> list[float] | None:
    """None for signals of another sort, or for any that an export has garbled."""
    with suppress(KeyError, TypeError, ValueError):
        if scale.needs in signals and np.isfinite(row := scale.features(signals)).all():
            return row
    return None
