"""SQLite's failures, in words for people."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nosce.errors import NosceError

_DAMAGE = {
    sqlite3.SQLITE_CORRUPT: "it is damaged",
    sqlite3.SQLITE_NOTADB: "it is damaged, or is not a Nosce record",
}
_REMEDIES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Check the folder's permissions",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check the folder's permissions",
    sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full",
    sqlite3.SQLITE_BUSY: "another process has kept it locked for a minute",
}


class DamagedRecord(NosceError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"Cannot use the record {path}: {cause}. Nothing in it was overwritten. Restore a "
            "backup, from the window or with: nosce backups restore"
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """A mistake in Nosce's own SQL passes through as it is."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        # Python raises this one itself, with no code.
        if code in _DAMAGE or str(error).startswith("Could not decode to UTF-8"):
            raise DamagedRecord(path, _DAMAGE.get(code, "it is damaged")) from error
        if code not in _REMEDIES:
            raise
        raise NosceError(f"Cannot use the record {path}: {_REMEDIES[code]}.") from error
