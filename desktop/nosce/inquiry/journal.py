"""The iterations in the record."""

from collections.abc import Sequence
from dataclasses import dataclass

from nosce.record import Record, now, row_id
from nosce.selfmodel import Belief, Beliefs, Hypothesis, Origin, Status, Trial


@dataclass(frozen=True)
class Iteration:
    """``status`` is the verdict when it ended; ``belief`` is as it stands now."""

    number: int
    hypothesis: str
    origin: Origin
    prediction: float
    trials: tuple[Trial, ...]
    status: Status
    belief: Belief
    time: str
    seconds: float


class Journal:
    """Iterations are numbered through the whole home; those listed are one model's."""

    def __init__(self, record: Record, beliefs: Beliefs) -> None:
        self._record, self._beliefs = record, beliefs

    def count(self) -> int:
        """The number of the latest finished iteration."""
        return int(self._record.value("SELECT max(number) FROM iterations") or 0)

    def latest(self, limit: int = 1, *, belief_id: str | None = None) -> list[Iteration]:
        """Newest first."""
        one_belief = "" if belief_id is None else f"AND belief_id = {row_id(belief_id)}"
        # CROSS JOIN keeps SQLite walking down the numbers, instead of sorting every iteration.
        rows = self._record.all(
            "SELECT i.* FROM iterations i CROSS JOIN beliefs b ON b.id = i.belief_id"
            " JOIN memories m ON m.id = b.memory_id"
            f" WHERE owner = ? AND NOT m.forgotten {one_belief} ORDER BY number DESC LIMIT ?",
            [self._beliefs.owner, limit],
        )
        return [
            Iteration(
                number=row["number"],
                hypothesis=row["hypothesis"],
                origin=row["origin"],
                prediction=row["prediction"],
                trials=tuple(self._beliefs.trials(str(row["belief_id"]), row["id"])),
                status=row["status"],
                belief=self._beliefs.get(str(row["belief_id"])),
                time=row["time"],
                seconds=row["seconds"],
            )
            for row in rows
        ]

    def begin(self, wording: str, origin: Origin, prediction: float) -> int:
        """Store the prediction, and return the row to finish. The caller holds the loop's lease."""
        with self._record.write() as db:
            db.execute("DELETE FROM iterations WHERE number IS NULL")
            return self._record.insert(
                "iterations", hypothesis=wording, origin=origin, prediction=prediction, time=now()
            )

    def finish(
        self,
        row: int,
        hypothesis: Hypothesis,
        origin: Origin,
        trials: Sequence[Trial],
        exhausted: bool,
        seconds: float,
    ) -> Iteration:
        with self._record.write() as db:
            belief = self._beliefs.add_evidence(hypothesis, origin, row, trials, exhausted)
            number = self.count() + 1
            wording, prediction, time = db.execute(
                "UPDATE iterations SET number = ?, belief_id = ?, status = ?, seconds = ?"
                " WHERE id = ? RETURNING hypothesis, prediction, time",
                [number, row_id(belief.id), belief.status, seconds, row],
            ).fetchall()[0]
        return Iteration(
            number, wording, origin, prediction, tuple(trials), belief.status, belief, time, seconds
        )
