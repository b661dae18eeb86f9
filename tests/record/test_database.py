import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from nosce.errors import NosceError
from nosce.record import Record, now, row_id


def chats(record):
    return record.value("SELECT count(*) FROM chats")


def from_another_thread(function, *arguments):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()


def test_the_record_is_durable_and_private(record, home):
    assert record.value("PRAGMA journal_mode") == "wal"
    assert record.value("PRAGMA synchronous") == 2
    assert record.value("PRAGMA foreign_keys") == record.value("PRAGMA secure_delete") == 1
    assert os.name == "nt" or stat.S_IMODE(home.stat().st_mode) == 0o700


def test_a_write_shows_elsewhere_only_once_the_outer_block_ends(record):
    with record.write():
        record.insert("chats", title="one")
        assert (chats(record), from_another_thread(chats, record)) == (1, 0)
    assert from_another_thread(chats, record) == 1


@pytest.mark.parametrize("failure", [ValueError, KeyboardInterrupt])
def test_a_failure_undoes_the_inner_blocks_too(record, failure):
    def write_then_fail():
        with record.write():
            record.insert("chats", title="one")
            raise failure

    with pytest.raises(failure):
        write_then_fail()
    record.insert("chats", title="two")
    assert [row["title"] for row in record.all("SELECT title FROM chats")] == ["two"]


def test_threads_lose_no_update(record):
    record.insert("chats", title="0")

    def increment(_):
        with record.write() as db:
            count = int(record.value("SELECT title FROM chats"))
            db.execute("UPDATE chats SET title = ?", [count + 1])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(increment, range(40)))
    assert record.value("SELECT title FROM chats") == "40"


CRASHING_WRITER = """
import os, pathlib, sys
from nosce.record import Record

record = Record(pathlib.Path(sys.argv[1]))
for _ in range(10):
    record.insert("chats", title="saved")
with record.write():
    record.insert("chats", title="unsaved")
    os._exit(9)
"""


def test_processes_that_start_together_and_crash_keep_what_they_saved(tmp_path):
    command = [sys.executable, "-c", CRASHING_WRITER, tmp_path]
    writers = [subprocess.Popen(command) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [9, 9, 9]
    record = Record(tmp_path)
    assert [row["title"] for row in record.all("SELECT title FROM chats")] == ["saved"] * 30
    record.close()


def test_a_full_disk_is_named_and_loses_nothing(record):
    record.insert("chats", title="kept")
    record.all(f"PRAGMA max_page_count={record.value('PRAGMA page_count')}")
    with pytest.raises(NosceError, match="disk is full"):
        record.insert("chats", title="x" * 1_000_000)
    assert chats(record) == 1


def test_a_mistake_in_sql_is_not_dressed_up_for_the_user(record):
    with pytest.raises(sqlite3.OperationalError):
        record.all("SELECT * FROM nowhere")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[:100] + b"\xff" * (len(data) - 100),
        lambda data: data[: len(data) // 2],
    ],
    ids=["other file", "overwritten", "cut short"],
)
def test_a_damaged_record_is_named_and_left_as_it_is(record, home, damage):
    record.close()
    damaged = damage(record.path.read_bytes())
    record.path.write_bytes(damaged)
    with pytest.raises(NosceError, match="damaged"):
        Record(home)
    assert record.path.read_bytes() == damaged


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(NosceError, match="as the data folder"):
        Record(tmp_path / "taken")


@pytest.mark.parametrize("malformed", ["", "-1", "1.0", " 1", "١", "²", "9" * 19])
def test_a_malformed_id_names_no_row(malformed):
    assert (row_id("42"), row_id(malformed)) == (42, 0)


def test_times_carry_their_offset():
    assert datetime.fromisoformat(now()).utcoffset() is not None
