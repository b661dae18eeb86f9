"""Merges the rows of any table, going by the schema alone."""

import sqlite3
from collections.abc import Collection

from nosce.exchange.archive.lines import BadRow, Row
from nosce.exchange.archive.schema import Table, quoted
from nosce.exchange.archive.stage import Stage, StaysOut, signature


class Rows:
    """A row is there already if its first unique key matches or, lacking one, every column."""

    def __init__(self, db: sqlite3.Connection, stage: Stage, table: Table) -> None:
        self.db, self.stage, self.table = db, stage, table
        self._links: dict[str, int] = {}

    def prepare(self) -> None:
        """Take note of what the home has, before any row of this table is merged."""
        table = self.table
        number = quoted(table.id) if table.id else "0"
        rows = self.db.execute(
            f"SELECT {number}, {quoted(*self.identity())} FROM {quoted(table.name)}"
        )
        self.stage.offer(table.name, ((signature(*row[1:]), row[0], None) for row in rows))

    def identity(self) -> Collection[str]:
        table = self.table
        links = {name for name, each in table.references.items() if each.optional}
        own = [name for name in table.columns if name != table.id and name not in links]
        return next(iter(table.unique), own or list(links))

    def merge(self, row: Row) -> bool:
        """Whether the row was added. It raises ``BadRow`` or ``StaysOut``."""
        row = self.renumbered(row)
        sign = signature(*(row.get(column) for column in self.identity()))
        here = self.stage.claim(self.table.name, sign)
        self.settle(row, self.insert(row) if here is None else here, new=here is None)
        return here is None

    def renumbered(self, row: Row) -> Row:
        """With the home's row numbers. A reference to a row that is yet to come is set later."""
        row, self._links = dict(row), {}
        for column, reference in self.table.references.items():
            if (id := row.get(column)) is None:
                continue
            try:
                row[column] = self.stage.number(reference.table, id)
            except StaysOut:
                if not reference.optional:
                    raise
                row[column] = None
                continue
            if row[column] is None and not self._can_wait(column):
                raise BadRow(f"its {column} is {id}, and no such row of {reference.table} came in")
            if row[column] is None:
                self._links[column] = id
        return row

    def insert(self, row: Row) -> int:
        values = {column: value for column, value in row.items() if column != self.table.id}
        if not values:
            raise BadRow("it is empty")
        sql = (
            f"INSERT INTO {quoted(self.table.name)} ({quoted(*values)})"
            f" VALUES ({', '.join('?' * len(values))})"
        )
        return self.db.execute(sql, list(values.values())).lastrowid or 0

    def update(self, here: int, row: Row) -> None:
        values = {column: value for column, value in row.items() if column != self.table.id}
        changes = ", ".join(f"{quoted(column)} = ?" for column in values)
        sql = f"UPDATE {quoted(self.table.name)} SET {changes} WHERE rowid = ?"
        self.db.execute(sql, [*values.values(), here])

    def settle(self, row: Row, here: int, *, new: bool) -> None:
        """Note where the row that was last renumbered went."""
        table = self.table
        if table.id:
            self.stage.place(table.name, row[table.id], here)
        for column, id in self._links.items() if new else ():
            link = [table.name, here, column, table.references[column].table, id]
            self.stage.db.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?)", link)

    def _can_wait(self, column: str) -> bool:
        reference = self.table.references[column]
        done = self.stage.is_marked(f"merged {reference.table}", 0)
        return not done and (reference.optional or reference.table == self.table.name)
