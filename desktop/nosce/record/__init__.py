"""The record: the SQLite database from which everything else can be rebuilt."""

from nosce.record.database import Record, now, row_id

__all__ = ["Record", "now", "row_id"]
