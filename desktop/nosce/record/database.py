"""Connections and transactions."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from nosce.errors import NosceError, reason
from nosce.record import folder
from nosce.record.faults import DamagedRecord, explained
from nosce.record.upgrade import upgrade

Arguments = Sequence[Any] | Mapping[str, Any]
Statement = tuple[str, Arguments]

_BUSY_SECONDS = 60
_TURN_SECONDS = 0.2
# A writer that waits looks at the lock ten times a second.
_PAUSE_SECONDS = 0.11


def now() -> str:
    """The local time with its UTC offset, in ISO 8601: the form of every time in the record."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def row_id(public_id: str) -> int:
    """The row number behind an id. A malformed id gives 0, which no row has."""
    well_formed = public_id.isascii() and public_id.isdigit() and len(public_id) < 19
    return int(public_id) if well_formed else 0


class Record:
    """One home's database. Safe to share between threads, which each get a connection."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / folder.RECORD
        self._connections: dict[threading.Thread, sqlite3.Connection] = {}
        self._lock = threading.Lock()
        self._held: sqlite3.Connection | None = None
        try:
            self._check_not_lost()
            folder.make_private(home)
            self._held = folder.hold(home)
            # Switching a new file to WAL ignores the busy timeout, so first opens take turns.
            with FileLock(home / "record.lock"), explained(self.path):
                upgrade(self._connection(), self.path)
        except OSError as error:
            self.close()
            raise NosceError(f"Cannot use {home} as the data folder: {reason(error)}") from error
        except BaseException:
            self.close()
            raise

    def all(self, sql: str, arguments: Arguments = ()) -> list[sqlite3.Row]:
        with explained(self.path):
            return self._connection().execute(sql, arguments).fetchall()

    def one(self, sql: str, arguments: Arguments = ()) -> sqlite3.Row | None:
        rows = self.all(sql, arguments)
        return rows[0] if rows else None

    def value(self, sql: str, arguments: Arguments = ()) -> Any:
        """The first column of the first row, or None."""
        row = self.one(sql, arguments)
        return None if row is None else row[0]

    def insert(self, table: str, **columns: Any) -> int:
        """Add a row and return its number. The names come from code, never from input."""
        marks = ", ".join("?" * len(columns))
        with self.write() as db:
            sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})"
            return db.execute(sql, list(columns.values())).lastrowid or 0

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when the block ends. An inner block joins the outer."""
        with explained(self.path):
            db = self._connection()
            if db.in_transaction:
                yield db
                return
            db.execute("BEGIN IMMEDIATE")
            try:
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise

    def write_in_turns(self, statements: Iterable[Statement]) -> None:
        """Run them in short transactions, between which other writers get in."""
        waiting = iter(statements)
        while True:
            with self.write() as db:
                until = time.monotonic() + _TURN_SECONDS
                for statement in waiting:
                    db.execute(*statement)
                    if time.monotonic() > until:
                        break
                else:
                    return
            if not db.in_transaction:
                time.sleep(_PAUSE_SECONDS)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection, for code that also reads copies of the record."""
        with explained(self.path):
            yield self._connection()

    def close(self) -> None:
        with self._lock:
            while self._connections:
                self._connections.popitem()[1].close()
            if self._held:
                self._held.close()

    def _connection(self) -> sqlite3.Connection:
        thread = threading.current_thread()
        with self._lock:
            if thread not in self._connections:
                for ended in [other for other in self._connections if not other.is_alive()]:
                    self._connections.pop(ended).close()
                self._connections[thread] = self._connect()
            return self._connections[thread]

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        db.row_factory = sqlite3.Row
        try:
            for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
                db.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _check_not_lost(self) -> None:
        """Starting afresh in silence would hide the loss, and in time push out the backups."""
        if self.path.exists() and self.path.stat().st_size:
            return
        log = self.path.with_name(f"{self.path.name}-wal")
        if folder.listed(self.home, folder.BACKUPS, ".sqlite") or (
            log.exists() and log.stat().st_size
        ):
            cause = "it is missing or empty (to start afresh, move the whole data folder away)"
            raise DamagedRecord(self.path, cause)
