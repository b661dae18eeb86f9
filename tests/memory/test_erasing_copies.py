"""Erasing reaches the backups and the record's unused bytes, and spares all else there."""

import random
import sqlite3
import zipfile
from contextlib import closing

import pytest

from nosce.errors import Cancelled, NosceError
from nosce.memory import Memories
from nosce.record import Backups, Record, scrub
from support.links import needs_links
from support.records import HOMES
from support.traces import holders

SECRET, TRACE = "My safe opens with the word Quixzarblot", "xzarblot"


@pytest.fixture
def backups(home):
    return Backups(home)


def read(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return [row[0] for row in db.execute(sql)]


def test_backups_are_kept_and_one_without_the_text_is_not_touched(home, record, memories, backups):
    memories.add("I like tea")
    before = backups.take(record)
    data, fact = before.path.read_bytes(), memories.add(SECRET)
    after = backups.take(record)
    memories.erase(fact.id)
    assert holders(home, TRACE) == []
    assert [each.path for each in backups.all()] == [after.path, before.path]
    assert before.path.read_bytes() == data
    assert read(after.path, "SELECT text FROM memories") == ["I like tea"]
    backups.check(after)


@pytest.mark.parametrize("packed", HOMES, ids=lambda path: path.stem)
def test_a_backup_keeps_its_format(home, backups, packed):
    zipfile.ZipFile(packed).extractall(home)
    with closing(Record(home)) as record:
        memories = Memories(record)
        [backup] = backups.all() or [backups.take(record)]
        memories.erase(*memories.ids(containing="blorf"))
        left = [memory.text for memory in memories.browse(oldest_first=True)]
    assert holders(home, "lorf") == []
    assert [(each.name, each.time) for each in backups.all()] == [(backup.name, backup.time)]
    assert read(backup.path, "PRAGMA user_version") == [int(packed.stem.removeprefix("format-"))]
    assert (
        read(backup.path, "SELECT text FROM memories WHERE NOT forgotten ORDER BY moment, id")
        == left
    )


def test_an_id_that_a_restore_gave_out_again_is_another_memory(home, backups):
    with closing(Record(home)) as record:
        empty, other = backups.take(record), Memories(record).add("I like tea")
    replaced = backups.restore(empty)
    with closing(Record(home)) as record:
        memories = Memories(record)
        assert memories.erase(memories.add(SECRET).id)[0].id == other.id
    assert read(replaced, "SELECT text FROM memories") == ["I like tea"]


@needs_links
def test_a_missing_disk_is_named_and_its_backups_are_cleaned_when_it_is_back(
    home, record, memories, backups, tmp_path
):
    (disk := tmp_path / "disk").mkdir()
    (home / "backups").symlink_to(disk)
    fact = memories.add(SECRET)
    backups.take(record)
    away = disk.rename(tmp_path / "away")
    for act in (lambda: memories.erase(fact.id), lambda: backups.take_if_due(record)):
        with pytest.raises(NosceError, match=f"link to {disk}, which is missing"):
            act()
    assert holders(home, TRACE) == []
    again = memories.add(SECRET)
    away.rename(disk)
    assert Memories(record).browse() == [again]
    assert holders(disk, TRACE) == []
    assert len(backups.all()) == 1


def test_a_backup_that_is_restored_before_its_turn_is_erased_from_too(home, backups):
    def stop(progress):
        if progress.total:
            raise Cancelled

    with closing(Record(home)) as record:
        fact, taken = Memories(record).add(SECRET), backups.take(record)
        with pytest.raises(Cancelled):
            Memories(record).erase(fact.id, on_progress=stop)
    backups.restore(taken)
    with closing(Record(home)) as record:
        assert Memories(record).count() == 0
    assert holders(home, TRACE) == []


def test_a_damaged_copy_goes_only_if_it_has_the_text(home, record, memories, backups):
    without = backups.take(record)
    fact = memories.add(SECRET)
    for path in (without.path, backups.take(record).path):
        path.write_bytes(b"rubbish" + path.read_bytes())
    memories.erase(fact.id)
    assert [each.path for each in backups.all()] == [without.path]


@pytest.mark.parametrize("swept", [False, True])
def test_copies_that_moving_rows_left_behind_are_blanked(
    home, record, memories, monkeypatch, swept
):
    rng = random.Random(0)
    with record.write() as db:
        texts = (
            ["Quixzarblot ", "Filling ", "Padding "][n % 3] * rng.randrange(1, 40)
            for n in range(900)
        )
        ids = [memories.add(text, "thought").id for text in texts]
        for id in rng.choices(ids, k=2000):
            db.execute(
                "UPDATE memories SET speaker = ? WHERE id = ?", ["y" * rng.randrange(400), id]
            )
    if not swept:
        monkeypatch.setattr(scrub, "ask_once", lambda *_: True)
    memories.erase(*ids[::3])
    record.all("PRAGMA wal_checkpoint(TRUNCATE)")
    assert holders(home, TRACE) == ([] if swept else ["record.sqlite"])
    assert record.value("PRAGMA integrity_check") == "ok"
    assert memories.count() == 600


def test_the_keyword_index_keeps_no_word_when_most_of_it_goes(home, record, memories):
    big = memories.add(" ".join(f"w{n}" for n in range(9000)), "document")
    for text in ("I like tea", "I like rye"):
        memories.erase(memories.add(text).id)
    memories.add("I like coffee")
    memories.erase(big.id)
    memories.erase(memories.add(SECRET).id)
    assert holders(home, TRACE) == []


def test_the_keyword_index_outlasts_thousands_of_erasures(record, memories):
    with record.reading() as db:
        db.execute("PRAGMA synchronous=OFF")
        memories.add(" ".join(f"w{n}" for n in range(3000)), "document")
        for number in range(1100):
            db.execute("DELETE FROM memories WHERE id = ?", [memories.add(f"n{number}").id])
            record.write_in_turns(scrub.merging_keywords(db))
    assert memories.count(containing="w7") == 1


def test_the_same_words_at_the_same_time_in_another_chat_stay_in_a_backup(
    record, memories, backups
):
    chats = [str(record.insert("chats", title="Pets")) for _ in range(2)]
    for chat in chats:
        memories.add(SECRET, "message", chat_id=chat, role="user", time="2026-03-01T10:00:00Z")
    backup = backups.take(record)
    memories.erase_chat(chats[0])
    assert read(backup.path, "SELECT chat_id FROM memories") == [int(chats[1])]


@pytest.mark.parametrize("whole", [False, True], ids=["message", "chat"])
def test_a_chat_that_was_imported_again_after_a_restore_goes_from_the_replaced_record(
    home, backups, whole
):
    def bring_in(record, time):
        chat = record.insert("chats", title="Safe", source="jsonl", source_id="7")
        origin = {"source": "jsonl", "source_id": "1", "chat_id": str(chat)}
        return Memories(record).add(SECRET, "message", role="user", time=time, **origin)

    with closing(Record(home)) as record:
        empty = backups.take(record)
        record.insert("chats", title="Other", time="2026-02-01T10:00:00Z")
        Memories(record).edit(bring_in(record, "2026-03-01T10:00:00Z").id, "I have no safe")
    replaced = backups.restore(empty)
    with closing(Record(home)) as record:
        message, memories = bring_in(record, "2026-03-02T10:00:00Z"), Memories(record)
        memories.erase_chat(message.chat_id) if whole else memories.erase(message.id)
    assert read(replaced, "SELECT text FROM memories") == []
    assert len(read(replaced, "SELECT title FROM chats")) == 2 - whole
    assert holders(home, TRACE) == []
