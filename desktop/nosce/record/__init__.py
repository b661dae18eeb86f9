"""The record: the SQLite database from which everything else can be rebuilt."""

from nosce.record.database import Record, now, row_id
from nosce.record.turns import LoopBusy, Turns

__all__ = ["LoopBusy", "Record", "Turns", "now", "row_id"]
