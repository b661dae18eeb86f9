"""The chance that a reply is right, learnt from one model's trials and the user's marks."""

import json
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nosce.record import Record
from nosce.selfmodel import calibration
from nosce.selfmodel.forms import TaskTest
from nosce.selfmodel.likeness import Likeness
from nosce.selfmodel.rows import TEST_IF_TASK, task_test

_MOST_EXAMPLES = 6000
_ENOUGH_EXAMPLES = 100
_ENOUGH_KINDS = 4
# Trials of one test rise and fall together, so a test counts as at most this many examples.
_WORTH_OF_A_TEST = 12
_ALIKE = 0.6
_MOST_ALIKE = 40
_SAME_TASK_SHARE = 0.8

_TRIALS = """
    FROM trials t JOIN beliefs b ON b.id = belief_id JOIN memories m ON m.id = b.memory_id
    WHERE owner = :owner AND NOT forgotten AND signals IS NOT NULL AND passed IS NOT NULL
"""
_MARKS = """
    FROM replies r JOIN memories q ON q.id = question_id
    WHERE owner = :owner AND marked IS NOT NULL AND signals IS NOT NULL AND NOT q.forgotten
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

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        rows = [calibration.features(example.signals) for example in examples]
        self._rows = np.reshape(rows, (len(examples), calibration.FEATURES))
        self._outcomes = np.array([example.right for example in examples], float)
        kinds = [example.test and str(example.test) for example in examples]
        sizes = Counter(kinds)
        weights = [min(1, _WORTH_OF_A_TEST / sizes[kind]) if kind else 1 for kind in kinds]
        self._coefficients = calibration.fit(self._rows, self._outcomes, np.array(weights, float))
        self._likeness = Likeness([example.question for example in examples])
        varied = len(sizes) >= _ENOUGH_KINDS or sizes[None] >= _ENOUGH_EXAMPLES
        self._provisional = len(examples) < _ENOUGH_EXAMPLES or not varied

    def estimate(self, question: str, signals: Mapping[str, float]) -> Estimate:
        alike, likeness = self._alike(question)
        outcomes = self._outcomes[alike]
        shift = calibration.local_shift(self._rows[alike] @ self._coefficients, outcomes, likeness)
        chance = calibration.chance(calibration.features(signals) @ self._coefficients + shift)
        return Estimate(
            chance=round(min(max(float(chance), 0.01), 0.99), 4),
            similar=len(alike),
            right=int(outcomes.sum()),
            examples=len(self._examples),
            provisional=self._provisional,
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
        self._fitted: tuple[object, Predictor] | None = None

    def estimate(self, question: str, signals: Mapping[str, float]) -> Estimate:
        return self._predictor().estimate(question, signals)

    def task_like(self, question: str) -> TaskTest | None:
        """The test of past trials that a question resembles."""
        return self._predictor().task_like(question)

    def test_like(self, question: str) -> Mapping[str, Any] | None:
        """``task_like``, as it is stored."""
        form = self.task_like(question)
        return form.stored if form else None

    def _predictor(self) -> Predictor:
        arguments = {"owner": self.owner, "most": _MOST_EXAMPLES}
        evidence = [
            tuple(self._record.all(sql, arguments)[0])
            for sql in (
                "SELECT total(passes), total(failures) FROM beliefs JOIN memories m"
                " ON m.id = memory_id WHERE owner = :owner AND NOT forgotten",
                f"SELECT total(r.memory_id), total(r.memory_id * marked) {_MARKS}",
            )
        ]
        with self._lock:
            if self._fitted is None or self._fitted[0] != evidence:
                rows = self._record.all(
                    f"SELECT q.text, signals, marked, NULL {_MARKS}", arguments
                ) + self._record.all(
                    f"SELECT prompt, signals, passed, {TEST_IF_TASK}"
                    f" {_TRIALS} ORDER BY t.id DESC LIMIT :most",
                    arguments,
                )
                examples = [
                    Example(question, json.loads(signals), bool(right), task_test(test))
                    for question, signals, right, test in rows
                ]
                self._fitted = (evidence, Predictor(examples))
            return self._fitted[1]
