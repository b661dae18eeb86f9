import sqlite3
from contextlib import closing

import pytest

from nosce.errors import NosceError
from nosce.record import Record, upgrade

CURRENT = len(upgrade.MIGRATIONS)


def read(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
def next_format(record, tmp_path, monkeypatch):
    """A closed record with one chat, and the file of a migration that it lacks."""
    record.insert("chats", title="kept")
    record.close()
    migration = tmp_path / "next.sql"
    monkeypatch.setattr(upgrade, "MIGRATIONS", [*upgrade.MIGRATIONS, migration])
    return migration


def test_migrations_are_numbered_without_gaps():
    assert [int(file.name[:4]) for file in upgrade.MIGRATIONS] == list(range(1, CURRENT + 1))


def test_a_new_record_has_the_current_format_and_needs_no_backup(record, home):
    assert record.value("PRAGMA user_version") == CURRENT
    assert not (home / "backups").exists()


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_newer_format_is_refused_untouched(record, home, journal):
    record.all(f"PRAGMA user_version={CURRENT + 1}")
    record.all(f"PRAGMA journal_mode={journal}")
    record.close()
    before = record.path.read_bytes()
    with pytest.raises(NosceError, match="Install a newer Nosce"):
        Record(home)
    assert record.path.read_bytes() == before


def test_an_upgrade_takes_a_backup_first(record, home, next_format):
    next_format.write_text("UPDATE chats SET title = 'changed';")
    Record(home).close()
    assert read(record.path, "PRAGMA user_version") == [(CURRENT + 1,)]
    assert read(record.path, "SELECT title FROM chats") == [("changed",)]
    backup = home / "backups" / f"format-{CURRENT}.sqlite"
    assert read(backup, "SELECT title FROM chats") == [("kept",)]


def test_a_failed_upgrade_changes_nothing(record, home, next_format):
    next_format.write_text("DELETE FROM chats; DELETE FROM nowhere;")
    with pytest.raises(sqlite3.OperationalError):
        Record(home)
    assert read(record.path, "PRAGMA user_version") == [(CURRENT,)]
    assert read(record.path, "SELECT title FROM chats") == [("kept",)]
