"""A home of each format, as that format's own code left it, opens whole."""

import sqlite3
import zipfile
from contextlib import closing

import pytest

from nosce.record import Record, upgrade
from support.records import HOMES

SCHEMA = "SELECT name, sql FROM sqlite_master ORDER BY name"


def rows(path, tables=None):
    with closing(sqlite3.connect(path)) as db:
        if tables is None:
            names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            columns = "SELECT group_concat('\"' || name || '\"') FROM pragma_table_info(?)"
            tables = {name: db.execute(columns, [name]).fetchone()[0] for (name,) in names}
        return tables, {t: db.execute(f"SELECT {c} FROM {t}").fetchall() for t, c in tables.items()}


@pytest.fixture(params=HOMES, ids=lambda path: path.stem)
def old_home(request, home):
    with zipfile.ZipFile(request.param) as packed:
        packed.extractall(home)
    return home


def test_the_current_format_has_its_home():
    assert f"format-{len(upgrade.MIGRATIONS)}" in [path.stem for path in HOMES]


def test_every_row_survives_and_the_schema_is_that_of_a_new_record(old_home, tmp_path):
    tables, before = rows(old_home / "record.sqlite")
    with closing(Record(old_home)) as old, closing(Record(tmp_path / "new")) as new:
        assert list(map(tuple, old.all(SCHEMA))) == list(map(tuple, new.all(SCHEMA)))
    assert rows(old_home / "record.sqlite", tables)[1] == before
    assert all(before[table] for table in ("revisions", "replies", "trials", "embeddings"))


def test_it_recalls_chats_and_goes_on_with_its_inquiry(old_home, open_mind):
    mind = open_mind()
    assert mind.settings.theme == "dark"
    [hit] = mind.recall.search("What grows underground?", 1, kinds=["fact"])
    assert [version.text for version in mind.memories.history(hit.memory.id)] == [
        "A blorf is a green fruit"
    ]
    chat = mind.chats.named("fruit")
    assert mind.chats.reply(mind.chats.messages(chat.id)[1]).marked
    mind.ask("And what colour is it?", chat.id)
    assert len(mind.chats.messages(chat.id)) == 4
    assert [iteration.number for iteration in mind.inquire(1)] == [2]
