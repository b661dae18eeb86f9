import random
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from nosce.errors import Cancelled, NosceError
from nosce.memory import Memories
from nosce.record import Backup, Backups, DamagedRecord, Record, folder, upgrade
from nosce.record import backups as module

START = datetime(2030, 1, 1, 9, tzinfo=UTC)


@pytest.fixture
def backups(record, home):
    record.insert("chats", title="kept")
    return Backups(home)


@pytest.fixture
def on_day(monkeypatch):
    return lambda day: monkeypatch.setattr(module, "_now", lambda: START + timedelta(days=day))


def titles(path):
    with closing(sqlite3.connect(path)) as db:
        return [title for (title,) in db.execute("SELECT title FROM chats")]


def test_one_is_taken_each_day_and_old_ones_thin_out(record, backups, on_day):
    on_day(-1)
    manual = backups.take(record)
    for day in range(40):
        on_day(day)
        assert backups.take_if_due(record)
        assert backups.take_if_due(record) is None
    ages = [39 - (each.time - START).days for each in backups.all() if each.reason == "daily"]
    assert ages[:3] == [0, 1, 2]
    assert len(ages) <= 8
    assert ages[-1] == 39
    assert manual in backups.all()
    assert {path.suffix for path in manual.path.parent.iterdir()} == {".sqlite"}


@pytest.mark.parametrize("chance_of_use", [1, 0.5, 0.1])
def test_years_of_use_leave_few_backups_of_every_age(chance_of_use):
    rng, held = random.Random(0), []
    for day in (day for day in range(1500) if rng.random() < chance_of_use):
        now = START + timedelta(days=day)
        held.insert(0, Backup(Path(str(day)), "daily", now, 0))
        held = [each for each in held if each not in module.surplus(held, now)]
        assert len(held) <= 12
    ages = [(now - each.time).days for each in held]
    assert any(7 <= age < 64 for age in ages)
    assert any(64 <= age < 512 for age in ages)


def test_a_wrong_clock_does_not_put_off_later_backups(record, backups, on_day):
    on_day(900)
    backups.take_if_due(record)
    on_day(0)
    assert backups.take_if_due(record)


@pytest.mark.parametrize("wrong", [[770], [770, 771, 772], [-9000], [100]])
def test_a_wrong_clock_costs_no_more_backups_than_as_many_days_would(
    record, backups, on_day, wrong
):
    for day in range(40):
        on_day(day)
        backups.take_if_due(record)
    real = set(backups.all())
    for day in wrong:
        on_day(day)
        assert backups.take_if_due(record)
    assert len(real - set(backups.all())) <= len(wrong) - 1
    on_day(40)
    assert backups.find(None).time == START + timedelta(days=39)
    assert backups.take_if_due(record) == backups.find(None)
    assert len(real - set(backups.all())) <= len(wrong)


def test_a_restore_keeps_what_it_replaces_and_can_be_undone(record, home, backups):
    first = backups.take(record)
    record.insert("chats", title="later")
    record.close()
    backups.restore(first)
    assert titles(record.path) == ["kept"]
    backups.restore(backups.all()[0])
    with closing(Record(home)) as again:
        assert again.value("PRAGMA journal_mode") == "wal"
    assert titles(record.path) == ["kept", "later"]


def test_nothing_is_restored_under_an_open_record(record, backups):
    first = backups.take(record)
    record.insert("chats", title="later")
    with pytest.raises(NosceError, match="Another Nosce window or command"):
        backups.restore(first)
    assert titles(record.path) == ["kept", "later"]


@pytest.mark.parametrize("damage", [b"rubbish" * 999, b"", None], ids=["junk", "empty", "gone"])
def test_a_lost_record_is_named_kept_and_restored(record, home, backups, damage):
    backups.take(record)
    record.close()
    record.path.unlink() if damage is None else record.path.write_bytes(damage)
    with pytest.raises(DamagedRecord, match="nosce backups restore"):
        Record(home)
    kept = backups.restore(backups.find(None))
    assert titles(record.path) == ["kept"]
    assert (kept / "record.sqlite").read_bytes() == damage if damage else kept is None


def test_a_damaged_record_pushes_out_no_backup(record, backups, on_day):
    for day in range(4):
        on_day(day)
        backups.take_if_due(record)
    before = backups.all()
    page = record.value("SELECT rootpage FROM sqlite_master WHERE name = 'chats'")
    record.close()
    with record.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 64)
    on_day(600)
    with pytest.raises(DamagedRecord):
        backups.take_if_due(record)
    assert backups.all() == before


@pytest.mark.parametrize("damage", [b"", b"rubbish" * 999])
def test_a_damaged_backup_replaces_nothing(record, backups, damage):
    backup = backups.take(record)
    record.close()
    backup.path.write_bytes(damage)
    with pytest.raises(NosceError, match="is damaged"):
        backups.restore(backup)
    assert titles(record.path) == ["kept"]


def test_a_cancelled_backup_leaves_no_file(record, home, backups):
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        backups.take(record, cancel)
    assert not any((home / "backups").iterdir())


def test_traces_of_erased_text_are_cleared_before_one_is_taken(record, backups, home):
    Memories(record).add("A xylophonic secret")
    with record.write() as db:
        db.execute("INSERT INTO scrubs_owed DEFAULT VALUES")
        db.execute("DELETE FROM memories")
    with folder.erasing_lock(home):
        assert backups.take_if_due(record) is None
    assert b"lophonic" not in backups.take_if_due(record).path.read_bytes()


def test_another_programs_database_is_not_taken_over(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "record.sqlite")) as db:
        db.execute("CREATE TABLE recipes (name)")
    before = (home / "record.sqlite").read_bytes()
    with pytest.raises(DamagedRecord, match="not a Nosce record"):
        Record(home)
    assert (home / "record.sqlite").read_bytes() == before


def spoil(record, name, change):
    """Closes the record, and changes the first page of a table or an index."""
    start = 4096 * (record.value("SELECT rootpage FROM sqlite_master WHERE name = ?", [name]) - 1)
    record.close()
    data = bytearray(record.path.read_bytes())
    data[start : start + 4096] = change(bytes(data[start : start + 4096]))
    record.path.write_bytes(data)


def test_erasing_from_a_damaged_record_keeps_the_backups(record, backups, home):
    memory = Memories(record).add("A secret")
    taken = backups.take(record)
    spoil(record, "constitutions", lambda _: b"\xff" * 4096)
    with closing(Record(home)) as damaged:
        Memories(damaged).erase(memory.id)
    assert [each.path for each in backups.all()] == [taken.path]
    backups.check(taken)


def test_a_record_with_a_wrong_index_is_not_backed_up(record, backups, home):
    Memories(record).add("A fact", source="file", source_id="needle")
    spoil(record, "memories_by_source", lambda page: page.replace(b"needle", b"noodle"))
    with closing(Record(home)) as damaged, pytest.raises(DamagedRecord):
        backups.take_if_due(damaged)


def test_restoring_twice_does_not_undo_the_first(record, backups):
    backups.take(record)
    record.insert("chats", title="unwanted")
    record.close()
    for _ in range(2):
        backups.restore(backups.find(None))
        assert titles(record.path) == ["kept"]


def test_a_second_upgrade_keeps_the_first_ones_backup(home):
    zipfile.ZipFile(Path(__file__).with_name("homes") / "format-4.zip").extractall(home)
    backups = Backups(home := next(home.rglob("record.sqlite")).parent)
    Record(home).close()
    backups.restore(backups.find("format-4"))
    with closing(sqlite3.connect(home / "record.sqlite")) as db, db:
        db.execute("UPDATE chats SET title = 'another day'")
    Record(home).close()
    upgrades = {each.name for each in backups.all() if each.reason == "format"}
    assert upgrades == {"format-4", "format-4.1"}


def test_an_upgrade_that_keeps_failing_leaves_one_backup(record, home, monkeypatch):
    record.close()
    (broken := home / "0099-broken.sql").write_text("Not SQL;")
    monkeypatch.setattr(upgrade, "MIGRATIONS", [*upgrade.MIGRATIONS, broken])
    for _ in range(3):
        with pytest.raises((NosceError, sqlite3.Error)):
            Record(home)
    assert len(Backups(home).all()) == 1
