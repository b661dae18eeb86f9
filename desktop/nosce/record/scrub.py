"""Clears deleted rows off the disk, and takes the job up again if it was cut short."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from filelock import FileLock, Timeout

from nosce.errors import NosceError
from nosce.record.database import Record
from nosce.record.folder import BACKUPS, CACHE, UNFINISHED


def owe_scrub(db: sqlite3.Connection) -> None:
    """Call it in the transaction that deletes, so that no crash can come between the two."""
    db.execute("INSERT INTO scrubs_owed DEFAULT VALUES")


def scrub(record: Record) -> None:
    """Do what is owed, if anything. It rewrites the record, so it takes seconds in a large home."""
    owed = record.value("SELECT max(id) FROM scrubs_owed")
    if owed is None:
        return
    try:
        _remove(record.home / CACHE)
        _remove_abandoned(record.home / UNFINISHED)
        # LanceDB keeps deleted vectors in its files, and a vector gives much of its text away.
        with FileLock(record.home / "index.lock"):
            with record.write() as db:
                db.execute("DELETE FROM vector_index")
            _remove(record.home / "index")
        _rewrite(record)
        # Only now is the record known to be sound. A backup under way ends before the folder goes.
        with FileLock(record.home / "backups.lock"):
            _remove(record.home / BACKUPS)
    except OSError as error:
        raise _unfinished(f"{error.filename} cannot be deleted ({error.strerror})") from error
    if record.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise _unfinished("another program is in the middle of reading the record")
    with record.write() as db:
        db.execute("DELETE FROM scrubs_owed WHERE id <= ?", [owed])


def _rewrite(record: Record) -> None:
    with record.write() as db:
        # FTS5 only notes a deletion, and keeps the words until its segments are merged.
        for index in ("keywords", "spellings"):
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    try:
        # secure_delete misses the stale copies that moving rows between pages leaves behind.
        record.all("VACUUM")
    except NosceError as error:
        raise _unfinished(f"the record cannot be rewritten. {str(error).rstrip('.')}") from error


def _remove_abandoned(folder: Path) -> None:
    """A reply that is still being written keeps its file, which goes when it ends."""
    for path in folder.glob("*.jsonl"):
        with contextlib.suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0):
            path.unlink(missing_ok=True)


def _remove(folder: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _unfinished(cause: str) -> NosceError:
    return NosceError(
        f"The text is out of memory, but traces may still be on the disk, because {cause}. "
        "Nosce will try again when it next starts."
    )
