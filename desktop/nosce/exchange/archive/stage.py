"""A scratch database that holds an export while it is merged, so that memory stays flat."""

import hashlib
import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from nosce.exchange.archive.lines import BadRow, Row, Seal, decode, is_header
from nosce.exchange.archive.schema import Table
from nosce.exchange.entries import Entry
from nosce.exchange.formats.common import shown
from nosce.exchange.report import Report

_PARENTS = {
    "memories": "chat_id",
    "revisions": "memory_id",
    "beliefs": "memory_id",
    "trials": "belief_id",
}
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE rows (tbl, id, parent, place, body, UNIQUE (tbl, id));
CREATE INDEX rows_in_order ON rows (tbl);
CREATE INDEX rows_by_parent ON rows (tbl, parent);
-- Where each row went. `here` is NULL for one that stays out on purpose.
CREATE TABLE numbers (tbl, id, here, PRIMARY KEY (tbl, id)) WITHOUT ROWID;
CREATE INDEX numbers_by_here ON numbers (tbl, here);
-- The rows that the home had, and that no row of the export has been matched to yet.
CREATE TABLE unclaimed (tbl, signature, here, chat);
CREATE INDEX unclaimed_by_signature ON unclaimed (tbl, signature, chat);
CREATE TABLE incoming (signature, chat);
CREATE TABLE marks (name, id, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE links (tbl, here, col, target, id);
BEGIN;
"""


class StaysOut(Exception):
    """The row, or one that it belongs to, is left out on purpose."""


def signature(*values: object) -> bytes:
    return hashlib.blake2b(repr(values).encode(), digest_size=16).digest()


class Stage:
    """SQLite keeps an unnamed database in a temporary file that no other user can open."""

    def __init__(self) -> None:
        self.db = sqlite3.connect("", isolation_level=None)
        self.db.executescript(_SCHEMA)
        self.seal = Seal()
        self.size = 0

    def close(self) -> None:
        self.db.close()

    def load(
        self, lines: Iterable[Entry], tables: Mapping[str, Table], name: str, report: Report
    ) -> None:
        strange: set[str] = set()
        expected = None
        for entry in lines:
            line, place = entry.value, f"{name}, {entry.place}"
            if isinstance(line, dict) and "rows" in line and "row" not in line:
                expected = line["rows"]
                continue
            self.size += 1
            self.seal.add(line)
            try:
                table, row = _parts(entry, tables)
                self._put(table, decode(table, row), place)
            except BadRow as cause:
                report.skip(f"{place}: {cause}.")
                continue
            for column in row.keys() - table.columns.keys():
                lost = f"the column {shown(column)} of {table.name} is unknown"
                if lost not in strange and len(strange) < 100:
                    strange.add(lost)
                    report.skip(f"{place}: {lost}, and is left out of every row.")
        if expected is None:
            report.skip(f"{name}: its last line is missing, so it is incomplete.")
        elif expected != self.size:
            report.skip(f"{name}: it has {self.size:,} rows, and should have {shown(expected)}.")

    def rows(self, table: str) -> Iterator[tuple[str, Row]]:
        """Each with its place, in the file's order."""
        sql = "SELECT place, body FROM rows WHERE tbl = ? ORDER BY rowid"
        return ((place, marshal.loads(body)) for place, body in self.db.execute(sql, [table]))

    def revise(self, table: str, change: Callable[[Row], Row | None]) -> None:
        """Put in each row's place what ``change`` makes of it, if anything."""
        for (number,) in self.db.execute(
            "SELECT rowid FROM rows WHERE tbl = ?", [table]
        ).fetchall():
            [body] = self._first("SELECT body FROM rows WHERE rowid = ?", number) or ()
            if (row := change(marshal.loads(body))) is None:
                self.db.execute("DELETE FROM rows WHERE rowid = ?", [number])
            else:
                self.db.execute(
                    "UPDATE rows SET body = ? WHERE rowid = ?", [marshal.dumps(row), number]
                )

    def row(self, table: str, id: int | None) -> Row:
        found = self._first("SELECT body FROM rows WHERE tbl = ? AND id = ?", table, id)
        return dict(marshal.loads(found[0])) if found else {}

    def children(self, table: str, parent: int) -> list[Row]:
        sql = "SELECT body FROM rows WHERE tbl = ? AND parent = ? ORDER BY rowid"
        return [marshal.loads(body) for (body,) in self.db.execute(sql, [table, parent])]

    def place(self, table: str, id: int, here: int | None) -> None:
        self.db.execute("REPLACE INTO numbers VALUES (?, ?, ?)", [table, id, here])

    def number(self, table: str, id: int) -> int | None:
        """The row's number in the home, if it has one so far. It may raise ``StaysOut``."""
        found = self._first("SELECT here FROM numbers WHERE tbl = ? AND id = ?", table, id)
        if found and found[0] is None:
            raise StaysOut
        return found[0] if found else None

    def is_taken(self, table: str, here: int) -> bool:
        return bool(self._first("SELECT 1 FROM numbers WHERE tbl = ? AND here = ?", table, here))

    def offer(self, table: str, rows: Iterable[tuple[bytes, int, int | None]]) -> None:
        """The signature, number and chat of each row that the home has."""
        sql = "INSERT INTO unclaimed VALUES (?, ?, ?, ?)"
        self.db.executemany(sql, ((table, *row) for row in rows))

    def claim(self, table: str, sign: bytes, chat: int | None = None) -> int | None:
        """A row of the home's that is alike. Each is given once, so that true repeats stay."""
        found = self._first(
            "SELECT here, rowid FROM unclaimed WHERE tbl = ? AND signature = ? AND chat IS ?",
            *(table, sign, chat),
        )
        if found:
            self.db.execute("DELETE FROM unclaimed WHERE rowid = ?", [found[1]])
        return found[0] if found else None

    def mark(self, name: str, id: int) -> None:
        self.db.execute("REPLACE INTO marks VALUES (?, ?)", [name, id])

    def is_marked(self, name: str, id: int | None) -> bool:
        return bool(self._first("SELECT 1 FROM marks WHERE name = ? AND id = ?", name, id))

    def _first(self, sql: str, *arguments: object) -> tuple[Any, ...] | None:
        found: tuple[Any, ...] | None = self.db.execute(f"{sql} LIMIT 1", arguments).fetchone()
        return found

    def _put(self, table: Table, row: Row, place: str) -> None:
        id, parent = row.get(table.id or ""), row.get(_PARENTS.get(table.name, ""))
        try:
            values = [table.name, id, parent, place, marshal.dumps(row)]
            self.db.execute("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", values)
        except sqlite3.IntegrityError:
            raise BadRow(f"an earlier row of {table.name} has the {table.id} {id}") from None


def _parts(entry: Entry, tables: Mapping[str, Table]) -> tuple[Table, Row]:
    line = entry.value
    if entry.fault:
        raise BadRow(entry.fault)
    if is_header(line):
        raise BadRow("a second export begins here. Import each from a file of its own")
    if not (isinstance(line, dict) and isinstance(line.get("row"), dict)):
        raise BadRow("it is not a row")
    name = line.get("table")
    if not isinstance(name, str) or name not in tables:
        raise BadRow(f"the table {shown(name)} is not part of an export")
    return tables[name], line["row"]
