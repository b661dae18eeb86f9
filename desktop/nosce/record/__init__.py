"""The record: the SQLite database from which everything else can be rebuilt."""

from nosce.record.backups import Backup, Backups
from nosce.record.database import Record, now, row_id
from nosce.record.faults import DamagedRecord
from nosce.record.turns import LoopBusy, Turns

__all__ = ["Backup", "Backups", "DamagedRecord", "LoopBusy", "Record", "Turns", "now", "row_id"]
