"""Brings a record to the current format.

The format version is the number of files in ``migrations/`` that have been applied. A released
migration never changes; a new format is a new file.
"""

import filecmp
import itertools
import logging
import sqlite3
from pathlib import Path

from filelock import FileLock

from nosce.errors import NosceError
from nosce.record import folder
from nosce.record.copying import copy_record
from nosce.record.faults import DamagedRecord

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))

_log = logging.getLogger(__name__)


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """0 for an empty record. One that this Nosce cannot read is refused."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise NosceError(
            f"The record {path} has format {version}, and this Nosce reads up to "
            f"{len(MIGRATIONS)}. Install a newer Nosce; the record was left as it is."
        )
    if version < 0 or (not version and db.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise DamagedRecord(path, "it is damaged, or is not a Nosce record")
    return version


def upgrade(db: sqlite3.Connection, path: Path) -> None:
    """Apply the missing migrations in one transaction, after a backup. The caller holds a lock."""
    version = format_of(db, path)
    db.execute("PRAGMA journal_mode=WAL")
    if version == len(MIGRATIONS):
        return
    if version:
        with FileLock(path.with_name("backups.lock")):
            _back_up(path, version)
    try:
        begin_upgrade(db, version)
        db.commit()
    except sqlite3.Error:
        db.rollback()
        raise
    if version:
        _log.info("Upgraded the record from format %d to %d", version, len(MIGRATIONS))


def begin_upgrade(db: sqlite3.Connection, version: int) -> None:
    """Apply the migrations after ``version``, in a transaction that is left open."""
    steps = "\n".join(file.read_text(encoding="utf-8") for file in MIGRATIONS[version:])
    db.executescript(f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version={len(MIGRATIONS)};")


def _back_up(path: Path, version: int) -> None:
    """A restored backup is upgraded again, and must not replace the first upgrade's copy."""
    backups = path.with_name(folder.BACKUPS)
    earlier = list(backups.glob(f"format-{version}.*sqlite"))
    names = (f"format-{version}{f'.{n}' if n else ''}.sqlite" for n in itertools.count())
    copy_record(
        path, copy := next(backups / name for name in names if backups / name not in earlier)
    )
    # An upgrade that keeps failing must not fill the disk.
    if any(filecmp.cmp(copy, each, shallow=False) for each in earlier):
        copy.unlink()
