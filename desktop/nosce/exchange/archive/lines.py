"""The lines of the format: a header, the rows, and a last line that counts them."""

import base64
import hashlib
import json
import sqlite3
from collections.abc import Callable, Mapping
from typing import Any

from nosce import __version__
from nosce.errors import NosceError
from nosce.exchange.archive.schema import Table, exported_tables, quoted
from nosce.exchange.formats.common import shown, valid
from nosce.exchange.report import Report
from nosce.memory.deletion import Deletion
from nosce.progress import OnProgress, Progress
from nosce.record import now
from nosce.record.upgrade import MIGRATIONS
from nosce.text.times import unix

Row = dict[str, Any]

PROGRESS_ROWS = 200
_FORMAT = "nosce"
_KINDS_OF_VALUE = {"INTEGER": int, "REAL": int | float, "TEXT": str, "BLOB": bytes}


class BadRow(Exception):
    """The cause, as a clause."""


class Seal:
    """A digest of an export's rows. A home that keeps it has held them all.

    So the export has nothing for that home, and cannot bring back what was erased there since.
    """

    def __init__(self) -> None:
        self._hash = hashlib.blake2b(digest_size=16)

    def add(self, line: object) -> None:
        self._hash.update(json.dumps(line, sort_keys=True).encode())

    @property
    def name(self) -> str:
        """Of the property that a home keeps it in."""
        return f"export {self._hash.hexdigest()}"


def dump(
    db: sqlite3.Connection,
    write: Callable[[object], None],
    on_progress: OnProgress,
    without: Deletion,
) -> tuple[Report, Seal]:
    """``db`` is in a transaction, so that every table is of one moment."""
    tables = exported_tables(db)
    total = sum(db.execute(f"SELECT count(*) FROM {quoted(t)}").fetchone()[0] for t in tables)
    dropped = {name: set(without.deleted.get(name, ())) for name in tables}
    report, seal, done = Report(forgotten=len(dropped["memories"])), Seal(), 0
    write({"format": _FORMAT, "version": len(MIGRATIONS), "app": __version__, "time": now()})
    for table in tables.values():
        order = quoted(table.id) if table.id else quoted(*next(iter(table.unique), ())) or "rowid"
        sql = f"SELECT {quoted(*table.columns)} FROM {quoted(table.name)} ORDER BY {order}"
        for values in db.execute(sql):
            if done % PROGRESS_ROWS == 0:
                on_progress(Progress("Exporting", done, total))
            row: Row = dict(zip(table.columns, map(_encoded, values), strict=True))
            if changed := without.changed.get(table.name):
                row |= changed.get(row[table.id or "memory_id"], {})
            if not _stays(table, row, dropped):
                continue
            line = {"table": table.name, "row": row}
            write(line)
            seal.add(line)
            count(report, table.name, row)
            done += 1
    write({"rows": done})
    return report, seal


def _stays(table: Table, row: Row, dropped: Mapping[str, set[int]]) -> bool:
    """As the foreign keys would have it, were the ``dropped`` rows deleted. It adds to those."""
    stays = not (table.id and row[table.id] in dropped[table.name])
    for column, reference in table.references.items():
        if row[column] in dropped[reference.table]:
            row[column], stays = None, stays and reference.optional
    if table.id and not stays:
        dropped[table.name].add(row[table.id])
    return stays


def count(report: Report, table: str, row: Row) -> None:
    report.chats += table == "chats"
    report.messages += table == "memories" and row["kind"] == "message"
    report.memories += table == "memories" and row["kind"] != "message"


def is_header(line: object) -> bool:
    return isinstance(line, dict) and line.get("format") == _FORMAT


def check_header(header: Mapping[str, object], name: str) -> None:
    version = header.get("version")
    if not isinstance(version, int | float):
        raise NosceError(f"{name} is a damaged Nosce export: its version is {shown(version)}.")
    if version > len(MIGRATIONS):
        raise NosceError(
            f"{name} is a Nosce export of format {shown(version)}, and this Nosce reads up to "
            f"{len(MIGRATIONS)}. Install a newer Nosce."
        )


def decode(table: Table, row: Mapping[str, object]) -> Row:
    """The columns that the schema has, each checked against its declared type."""
    if table.id and row.get(table.id) is None:
        raise BadRow(f"it has no {table.id}")
    return {
        column: _decoded(row[column], column, declared)
        for column, declared in table.columns.items()
        if column in row
    }


def _encoded(value: object) -> object:
    return {"base64": base64.b64encode(value).decode()} if isinstance(value, bytes) else value


def _decoded(given: Any, column: str, declared: str) -> object:
    try:
        value = given
        if isinstance(given, dict):
            value = base64.b64decode(given["base64"], validate=True)
        if value is None:
            return None
        if declared == "INTEGER" and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, _KINDS_OF_VALUE.get(declared, int | float | str | bytes)):
            raise TypeError
        if isinstance(value, int) and abs(value) >= 2**62:
            raise ValueError
        if column == "time" and isinstance(value, str):
            unix(value)
    except (KeyError, TypeError, ValueError, OverflowError, OSError):
        raise BadRow(f"its {column} cannot be {shown(given)}") from None
    return valid(value) if isinstance(value, str) else value
