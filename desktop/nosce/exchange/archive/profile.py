"""Merges the profile. Where this home has read a memory itself, what it made of that stands."""

from nosce.exchange.archive.lines import Row
from nosce.exchange.archive.rows import Rows
from nosce.exchange.archive.stage import StaysOut

_READ = "SELECT memory_id FROM profile_reads UNION SELECT memory_id FROM profile"


class ProfileRows(Rows):
    """For entries, and for requests to forget, which go by the message that made them."""

    def prepare(self) -> None:
        self._read = {row[0] for row in self.db.execute(_READ)}

    def merge(self, row: Row) -> bool:
        here = self.renumbered(row)
        if here.get("message_id", here.get("memory_id")) in self._read:
            raise StaysOut
        return super().merge(row)
