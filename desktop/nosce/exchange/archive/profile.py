"""Merges the profile. Where this home has read a memory itself, what it made of that stands."""

import sqlite3

from nosce.exchange.archive.lines import Row
from nosce.exchange.archive.rows import Rows
from nosce.exchange.archive.schema import Table
from nosce.exchange.archive.stage import Stage, StaysOut

_READ = "SELECT memory_id FROM profile_reads UNION SELECT memory_id FROM profile"


class ProfileRows(Rows):
    """For entries, and for requests to forget, which go by the message that made them."""

    def __init__(self, db: sqlite3.Connection, stage: Stage, table: Table) -> None:
        super().__init__(db, stage, table)
        self._read = {row[0] for row in db.execute(_READ)}

    def prepare(self) -> None:
        """What was read is noted before any table is merged."""

    def merge(self, row: Row) -> bool:
        here = self.renumbered(row)
        if here.get("message_id", here.get("memory_id")) in self._read:
            raise StaysOut
        return super().merge(row)
