"""The index on its own, with random vectors written straight into the record."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from filelock import FileLock

from nosce.memory import Memories
from nosce.memory.index import IndexBusy, VectorIndex
from nosce.record import Record

VECTORS = np.random.default_rng(0).normal(size=(1200, 32)).astype(np.float32)
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)


def store(record, numbers, kind="fact"):
    """Row ``n`` of VECTORS gets the embedding id ``n``."""
    with record.write() as db:
        for n in numbers:
            memory = Memories(record).add(f"Secret number {n}", kind)
            db.execute(
                "INSERT INTO embeddings SELECT ?, id, 'test', ? FROM passages WHERE memory_id = ?",
                [n, VECTORS[n].astype("<f2").tobytes(), memory.id],
            )


def everything(record):
    return sorted(VectorIndex(record, "test").nearest(VECTORS[1], 2000))


def files(home, pattern="*"):
    return [path for path in (home / "index").rglob(pattern) if path.is_file()]


@pytest.fixture
def index(record):
    index = VectorIndex(record, "test")
    store(record, range(1, 11))
    index.sync()
    return index


@pytest.mark.parametrize("pattern", ["*.manifest", "*.lance", "*"])
@pytest.mark.parametrize("damage", [b"", b"rubbish" * 99, None], ids=["empty", "junk", "gone"])
def test_a_damaged_index_is_rebuilt(record, home, index, pattern, damage):
    assert files(home, pattern)
    for path in files(home, pattern):
        path.unlink() if damage is None else path.write_bytes(damage)
    assert everything(record) == list(range(1, 11))
    assert index.nearest(VECTORS[3], 1) == [3]


def test_a_folder_deleted_under_an_open_handle_is_rebuilt(home, index):
    shutil.rmtree(home / "index")
    assert index.nearest(VECTORS[3], 1) == [3]


def test_an_index_older_than_the_record_is_rebuilt(record, home, index, tmp_path):
    shutil.copytree(home / "index", tmp_path / "old")
    store(record, [11])
    index.sync()
    shutil.rmtree(home / "index")
    shutil.copytree(tmp_path / "old", home / "index")
    assert everything(record) == list(range(1, 12))


def test_a_crash_before_the_record_hears_of_a_write_doubles_nothing(record, index):
    stamp = record.one("SELECT * FROM vector_index")
    store(record, [11])
    index.sync()
    with record.write() as db:
        db.execute("REPLACE INTO vector_index VALUES (?, ?, ?, ?, ?)", tuple(stamp))
    assert everything(record) == list(range(1, 12))


def test_changes_need_no_rebuild_and_leave_no_text(record, home, memories, index):
    name = record.value("SELECT name FROM vector_index")
    memories.forget("2")
    memories.edit("3", "Secret revised")
    assert everything(record) == [1, *range(4, 11)]
    assert record.value("SELECT name FROM vector_index") == name
    assert not any(b"ecret" in path.read_bytes() for path in files(home))


@pytest.mark.filterwarnings("error::UserWarning")
def test_single_writes_are_compacted(record, home, index):
    name = record.value("SELECT name FROM vector_index")
    for n in range(11, 111):
        store(record, [n])
        index.sync()
    assert len(files(home, "*.lance")) <= 33
    assert len(files(home, "*.manifest")) <= 33
    assert everything(record) == list(range(1, 111))
    assert record.value("SELECT name FROM vector_index") == name


def test_a_large_table_is_searched_through_ivf_sq(record, home, index, monkeypatch):
    import lancedb

    monkeypatch.setattr("nosce.memory.index.APPROXIMATE_FROM", 1024)
    store(record, range(11, 1190))
    store(record, range(1190, 1200), "belief")
    exact = np.argsort(-VECTORS[1:] @ VECTORS[7])[:10] + 1
    assert set(index.nearest(VECTORS[7], 10)) == set(exact)
    assert sorted(index.nearest(VECTORS[7], 10, ["belief"])) == list(range(1190, 1200))
    table = lancedb.connect(home / "index").open_table(
        record.value("SELECT name FROM vector_index")
    )
    assert [each.index_type for each in table.list_indices()] == ["IvfSq"]


def test_a_caller_need_not_wait_for_a_rebuild(home, index):
    with FileLock(home / "index.lock"), pytest.raises(IndexBusy):
        index.nearest(VECTORS[1], 1, wait=False)


def test_an_awkward_path_holds_the_index(tmp_path):
    home = tmp_path / "мои 记忆 #1 %20 100%"
    record = Record(home)
    store(record, [1, 2])
    assert everything(record) == everything(record) == [1, 2]
    assert files(home, "*.lance")
    assert list(tmp_path.iterdir()) == [home]
    record.close()


WRITER = """
import sys
from pathlib import Path
from nosce.memory import Memories
from nosce.memory.index import VectorIndex
from nosce.record import Record

record = Record(Path(sys.argv[1]))
index = VectorIndex(record, "test")
for n in range(25):
    with record.write() as db:
        Memories(record).add("Again", "message")
        db.execute(
            "INSERT INTO embeddings (passage_id, encoder, vector) "
            "SELECT passage_id, 'test', (SELECT vector FROM embeddings) FROM passages_to_embed"
        )
    index.sync()
"""


def test_processes_that_write_at_once_lose_and_double_nothing(record, home, index):
    name = record.value("SELECT name FROM vector_index")
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, home]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert sorted(index.nearest(VECTORS[1], 100)) == list(range(1, 61))
    assert record.value("SELECT name FROM vector_index") == name
