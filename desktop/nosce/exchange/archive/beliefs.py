"""Merges beliefs, whose counts must go on agreeing with their trials."""

import sqlite3
from collections.abc import Collection

from nosce.exchange.archive.lines import BadRow, Row
from nosce.exchange.archive.rows import Rows
from nosce.exchange.archive.schema import Table
from nosce.exchange.archive.stage import Stage, StaysOut
from nosce.memory import Memories
from nosce.selfmodel import Beliefs


class BeliefRows(Rows):
    """A belief that both have takes the export's evidence only if that continues the home's.

    Two separate runs cannot be pooled: each stopped when its own results looked settled.
    """

    def __init__(
        self, db: sqlite3.Connection, stage: Stage, table: Table, memories: Memories
    ) -> None:
        super().__init__(db, stage, table)
        self._memories = memories

    def prepare(self) -> None:
        """They are looked up by their key."""

    def merge(self, row: Row) -> bool:
        id, memory = row["id"], self.stage.row("memories", row.get("memory_id"))
        row = self.renumbered(row)
        held = self.db.execute(
            "SELECT id, statement, memory_id FROM beliefs WHERE owner = ? AND key = ?",
            [row.get("owner"), row.get("key")],
        ).fetchone()
        if held is None:
            here = self.insert(row)
            self._check(row, here)
            self.settle(row, here, new=True)
            self._take_evidence(id)
            return True
        sql = "SELECT item, reply FROM trials WHERE belief_id = ?"
        ours = set(map(tuple, self.db.execute(sql, [held["id"]])))
        theirs = {(t.get("item"), t.get("reply")) for t in self.stage.children("trials", id)}
        self.settle(row, held["id"], new=False)
        if theirs <= ours:
            return False
        if not ours < theirs:
            raise BadRow(
                f"belief {held['id']} has other evidence here, so the export's "
                f"{len(theirs - ours):,} trials were left out"
            )
        self.update(held["id"], row | {"memory_id": held["memory_id"]})
        self._check(row, held["id"])
        stated = self._memories.get(str(held["memory_id"]))
        if stated.text == held["statement"] and memory:
            self._memories.edit(stated.id, memory["text"], keep_history=False)
        self._take_evidence(id)
        return False

    def _take_evidence(self, id: int) -> None:
        self.stage.mark("evidence", id)
        # An iteration on one belief can leave trials for another.
        for trial in self.stage.children("trials", id):
            self.stage.mark("needed", trial.get("iteration_id") or 0)

    def _check(self, row: Row, here: int) -> None:
        """One belief that cannot be read would stop every listing of them."""
        if any((row.get(name) or 0) < 0 for name in ("passes", "failures", "ungraded")):
            raise BadRow("it has a negative count")
        try:
            belief = Beliefs(self._memories.record, self._memories, row["owner"]).get(str(here))
            if not isinstance(belief.hypothesis.test, dict):
                raise TypeError("its test is not an object")
        except (ValueError, TypeError, KeyError) as error:
            raise BadRow(f"it is not a belief that Nosce can read ({error})") from None


class TrialRows(Rows):
    def merge(self, row: Row) -> bool:
        if _is_passed_over(self.stage, row.get("belief_id")):
            raise StaysOut
        return super().merge(row)


class IterationRows(Rows):
    """Their numbers run through a whole home, so new ones follow on from the home's."""

    def merge(self, row: Row) -> bool:
        needed = self.stage.is_marked("needed", row["id"])
        if not needed and _is_passed_over(self.stage, row.get("belief_id")):
            raise StaysOut
        return super().merge(row)

    def identity(self) -> Collection[str]:
        return ("belief_id", "time", "prediction", "seconds")

    def insert(self, row: Row) -> int:
        if row.get("number") is not None:
            latest = self.db.execute("SELECT max(number) FROM iterations").fetchone()[0]
            row = row | {"number": max(row["number"], (latest or 0) + 1)}
        return super().insert(row)


def _is_passed_over(stage: Stage, belief: int | None) -> bool:
    """Whether the home has the belief, and keeps its own evidence for it."""
    return bool(
        belief and stage.number("beliefs", belief) and not stage.is_marked("evidence", belief)
    )
