"""What the record's own schema says about its tables, so that a new one needs no code here."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

DERIVED = frozenset(
    {
        "passages",
        "keywords",
        "spellings",
        "vocabulary",
        "embeddings",
        "next_embeddings",
        "passages_to_embed",
        "documents_to_split",
        "embeddings_to_unindex",
        "vector_index",
        "scrubs_owed",
        "properties",
    }
)
"""Rebuilt from the other tables, or true of one home alone."""

_ROOTS = ("chats", "memories", "tombstones", "constitutions", "presets")
_DERIVED_COLUMNS = {"memories": ("moment", "fingerprint")}


@dataclass(frozen=True)
class Reference:
    """A column that holds a row number of ``table``. An ``optional`` one can do without it."""

    table: str
    optional: bool


@dataclass(frozen=True)
class Table:
    """``columns`` gives declared types. ``id`` is a row number that means nothing elsewhere."""

    name: str
    columns: Mapping[str, str]
    id: str | None
    references: Mapping[str, Reference]
    unique: tuple[tuple[str, ...], ...]


def table_names(db: sqlite3.Connection) -> list[str]:
    """In the order of their making, without SQLite's own and those inside a keyword index."""
    kinds = {row["name"]: row["type"] for row in db.execute("PRAGMA main.table_list")}
    rows = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
    return [name for (name,) in rows if kinds[name] != "shadow" and not name.startswith("sqlite_")]


def exported_tables(db: sqlite3.Connection) -> dict[str, Table]:
    """The roots and all that is tied to them by foreign keys, each after those that it needs."""
    parents = {
        name: {key["table"] for key in _pragma(db, "foreign_key_list", name)} - {name}
        for name in table_names(db)
        if name not in DERIVED
    }
    tied = set(_ROOTS)
    for _ in parents:
        for name, others in parents.items():
            if (name in tied or others & tied) and not others & DERIVED:
                tied |= {name, *others}
    waiting = [_describe(db, name) for name in parents if name in tied]
    tables: dict[str, Table] = {}
    while waiting:
        table = next((each for each in waiting if _is_ready(each, tables)), waiting[0])
        waiting.remove(table)
        tables[table.name] = table
    return tables


def quoted(*names: str) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _is_ready(table: Table, before: Mapping[str, Table]) -> bool:
    needed = {each.table for each in table.references.values() if not each.optional}
    return needed <= {table.name, *before}


def _describe(db: sqlite3.Connection, name: str) -> Table:
    columns = _pragma(db, "table_info", name)
    actions = {key["from"]: key["on_delete"] for key in _pragma(db, "foreign_key_list", name)}
    references = {
        column["name"]: Reference(
            root, not (column["notnull"] or column["pk"] or actions[column["name"]] == "CASCADE")
        )
        for column in columns
        if column["name"] in actions and (root := _numbered_by(db, name, column["name"]))
    }
    key = _primary_key(db, name)
    id = key[0] if len(key) == 1 and _numbered_by(db, name, key[0]) == name else None
    unique = [
        tuple(part["name"] for part in _pragma(db, "index_info", index["name"]))
        for index in _pragma(db, "index_list", name)
        if index["unique"] and not index["partial"]
    ]
    derived = _DERIVED_COLUMNS.get(name, ())
    return Table(
        name,
        {c["name"]: c["type"].upper() for c in columns if c["name"] not in derived},
        id,
        references,
        tuple(each for each in (key, *unique) if each and all(each) and id not in each),
    )


def _numbered_by(db: sqlite3.Connection, table: str, column: str) -> str | None:
    """The table whose row numbers a column holds, at the end of any chain of foreign keys."""
    for key in _pragma(db, "foreign_key_list", table):
        if key["from"] == column:
            target = key["to"] or _primary_key(db, key["table"])[key["seq"]]
            return _numbered_by(db, key["table"], target)
    [info] = [each for each in _pragma(db, "table_info", table) if each["name"] == column]
    is_number = _primary_key(db, table) == (column,) and info["type"].upper() == "INTEGER"
    return table if is_number else None


def _primary_key(db: sqlite3.Connection, table: str) -> tuple[str, ...]:
    columns = sorted(_pragma(db, "table_info", table), key=lambda column: column["pk"])
    return tuple(column["name"] for column in columns if column["pk"])


def _pragma(db: sqlite3.Connection, pragma: str, name: str) -> list[sqlite3.Row]:
    return db.execute(f"SELECT * FROM pragma_{pragma}(?)", [name]).fetchall()
