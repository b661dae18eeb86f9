"""Brings a record to the current format.

The format version is the number of files in ``migrations/`` that have been applied. A released
migration never changes; a new format is a new file.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from nosce.errors import NosceError

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def upgrade(db: sqlite3.Connection, path: Path) -> None:
    """Apply the missing migrations in one transaction, after a backup. The caller holds a lock."""
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise NosceError(
            f"The record {path} has format {version}, and this Nosce reads up to "
            f"{len(MIGRATIONS)}. Install a newer Nosce; the record was left as it is."
        )
    db.execute("PRAGMA journal_mode=WAL")
    if version == len(MIGRATIONS):
        return
    if version:
        backups = path.with_name("backups")
        backups.mkdir(exist_ok=True)
        with closing(sqlite3.connect(backups / f"format-{version}.sqlite")) as copy:
            db.backup(copy)
    steps = "\n".join(file.read_text(encoding="utf-8") for file in MIGRATIONS[version:])
    try:
        db.executescript(
            f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version={len(MIGRATIONS)};\nCOMMIT;"
        )
    except sqlite3.Error:
        db.rollback()
        raise
