"""Reads the record for a report. It writes nothing, and never loads a model."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from nosce.answering import trial_version
from nosce.inquiry.journal import OTHER_SUBJECT, Iteration, Journal, subject_of
from nosce.inquiry.report import calibration
from nosce.inquiry.report.comparison import Side, comparison
from nosce.inquiry.report.difficulty import difficulty
from nosce.inquiry.report.figures import Section
from nosce.inquiry.report.predictions import forecasts_in, predictions
from nosce.inquiry.report.timeline import Moment, read_moments
from nosce.inquiry.subjects import Findings
from nosce.memory import Memories
from nosce.record import Record
from nosce.selfmodel import Beliefs
from nosce.selfmodel.facts import names_in
from nosce.weights import Library


@dataclass(frozen=True)
class Tested:
    """A model that has iterations in the record. No two have the same ``name``."""

    owner: str
    name: str
    iterations: int


class _Lookup(Journal):
    def numbered(self, number: int) -> Iteration | None:
        row = self._record.one("SELECT * FROM iterations WHERE number = ?", [number])
        return self._iteration(row) if row else None


class Study:
    """The figures of one home, for any model by its ``owner``. Any thread may call it."""

    def __init__(self, record: Record, memories: Memories, library: Library) -> None:
        self.record, self._memories, self._library = record, memories, library
        self._lock = threading.Lock()
        self._calibrated: tuple[list[calibration.GradedAnswer], Section] | None = None

    def beliefs(self, owner: str) -> Beliefs:
        if owner.startswith(OTHER_SUBJECT):
            return Findings(self.record, self._memories, subject_of(owner))
        return Beliefs(self.record, self._memories, owner)

    def models(self) -> list[Tested]:
        """The most recently tested first."""
        rows = self.record.all(
            "SELECT owner, count(*) FROM iterations JOIN beliefs b ON b.id = belief_id"
            " JOIN memories m ON m.id = b.memory_id WHERE NOT forgotten AND instr(owner, ?) != 1"
            " GROUP BY owner ORDER BY max(number) DESC",
            [OTHER_SUBJECT],
        )
        installed = {model.sha256: model.name for model in self._library.installed()}
        names = [self._name(owner, installed.get(owner.partition(":")[0])) for owner, _ in rows]
        return [
            Tested(owner, name if names.count(name) == 1 else f"{name} ({_tag(owner)})", count)
            for (owner, count), name in zip(rows, names, strict=True)
        ]

    def timeline(self, owner: str | None) -> list[Moment]:
        """The model's iterations, and those about the user or a topic. Newest first."""
        rows = self.record.all(
            "SELECT DISTINCT owner FROM beliefs WHERE owner = ? OR instr(owner, ?) = 1",
            [owner, OTHER_SUBJECT],
        )
        return read_moments(self.record, {row[0]: self.beliefs(row[0]).all() for row in rows})

    def iterations(self, moments: Sequence[Moment]) -> list[Iteration]:
        """In full. One that has been erased since it was listed is left out."""
        found = (_Lookup(self.record, self.beliefs(m.owner)).numbered(m.number) for m in moments)
        return [iteration for iteration in found if iteration]

    def difficulty(self, owner: str) -> Section:
        return difficulty(self.beliefs(owner).all())

    def predictions(self, owner: str) -> Section:
        return predictions(forecasts_in(self.timeline(owner)))

    def calibration(self, owner: str) -> Section:
        """It can take seconds, so the last result is kept until the answers change."""
        answers = calibration.read_answers(self.record, owner)
        with self._lock:
            if self._calibrated is None or self._calibrated[0] != answers:
                self._calibrated = (answers, calibration.calibration(calibration.rate(answers)))
            return self._calibrated[1]

    def comparison(self, one: Tested, other: Tested) -> Section:
        return comparison(self._side(one), self._side(other))

    def _side(self, model: Tested) -> Side:
        beliefs = self.beliefs(model.owner).all()
        forecasts = forecasts_in(read_moments(self.record, {model.owner: beliefs}))
        return Side(model.name, model.iterations, beliefs, forecasts)

    def _name(self, owner: str, installed: str | None) -> str:
        facts = self.beliefs(owner).facts()
        read = names_in({name: fact.hypothesis.text for name, fact in facts.items()})
        name = installed or read.get("weights") or f"Model {owner[:8]}"
        quantization = read.get("quantization", "")
        if quantization.casefold() not in name.casefold():
            name += f" {quantization}"
        return name if owner.endswith(f":{trial_version()}") else f"{name}, earlier prompt"


def _tag(owner: str) -> str:
    return "/".join(part[:6] for part in owner.split(":"))
