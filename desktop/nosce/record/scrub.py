"""Clears deleted rows off the disk, in steps short enough that no other writer has to wait long."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator

from filelock import FileLock, Timeout

from nosce.errors import NosceError, explained
from nosce.record import folder
from nosce.record.database import Record, Statement
from nosce.workers import ask_once

OWE_SCRUB: Statement = ("INSERT INTO scrubs_owed DEFAULT VALUES", ())
"""Run it before deleting, so that no crash can come between the two."""

_PAGES_PER_MERGE = 100
# SQLite 3.40 adds two levels to an index at each full merge, and at 2,000 calls it malformed.
_MOST_STRUCTURE_BYTES = 3_000
_SWEEPING_SECONDS = 3_600


class TracesRemain(NosceError):
    def __init__(self, cause: Exception | str) -> None:
        why = cause if isinstance(cause, str) else str(explained(cause))
        super().__init__(
            f"The text is out of memory, but traces may still be on the disk. {why} "
            "Nosce will try again when it next starts."
        )


def scrub(record: Record) -> None:
    """Do what is owed, if anything. The caller holds the lock on erasing."""
    if not record.one("SELECT 1 FROM scrubs_owed"):
        return
    try:
        folder.clear(record.home, folder.CACHE)
        _remove_abandoned(record)
        # LanceDB keeps deleted vectors in its files, and a vector gives much of its text away.
        with FileLock(record.home / "index.lock"):
            with record.write() as db:
                db.execute("DELETE FROM vector_index")
            folder.clear(record.home, folder.INDEX)
        record.write_in_turns(merging_keywords(db))
        question = (str(record.path), record.value("PRAGMA busy_timeout") / 1000)
        swept = ask_once("erasing", "nosce.record.sweep_worker:serve", question, _SWEEPING_SECONDS)
    except (OSError, NosceError) as error:
        raise TracesRemain(error) from error
    if not swept:
        raise TracesRemain("Another program is in the middle of reading the record.")
    with record.write() as db:
        db.execute("DELETE FROM scrubs_owed")


def merging_keywords(db: sqlite3.Connection) -> Iterator[Statement]:
    """FTS5 only notes a deletion, and keeps the words until all its segments are merged.

    Each statement has to be run on ``db`` before the next is asked for.
    """
    for index in ("keywords", "spellings"):
        merge = f"INSERT INTO {index} ({index}, rank) VALUES ('merge', ?)"
        # A merge that is under way leaves out the later segments, so it is finished first.
        for first in (_PAGES_PER_MERGE, -_PAGES_PER_MERGE):
            before = db.total_changes
            yield merge, [first]
            while db.total_changes - before > 1:
                before = db.total_changes
                yield merge, [_PAGES_PER_MERGE]
        # The notes are dropped only by a merge into the last level. That is left empty, and so
        # ends in two zeros, when the notes were as large as the rest, which is then small.
        [structure] = db.execute(f"SELECT block FROM {index}_data WHERE id = 10").fetchone()
        if structure.endswith(bytes(2)) or len(structure) > _MOST_STRUCTURE_BYTES:
            yield f"INSERT INTO {index} ({index}) VALUES ('rebuild')", ()


def _remove_abandoned(record: Record) -> None:
    """A crashed reply goes if it had deleted text in view. One being written sees to itself."""
    sql = "SELECT 1 FROM json_each(?) WHERE CAST(value AS INTEGER) NOT IN (SELECT id FROM memories)"
    for path in folder.own_files(record.home, folder.UNFINISHED):
        if path.suffix != ".jsonl":
            continue
        with contextlib.suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0):
            with contextlib.suppress(FileNotFoundError, ValueError, LookupError, TypeError):
                head = json.loads(path.read_bytes().partition(b"\n")[0])
                seen = [head["question"], *head["recalled"], *head.get("earlier", ())]
                if not record.one(sql, [json.dumps(seen)]):
                    continue
            path.unlink(missing_ok=True)
