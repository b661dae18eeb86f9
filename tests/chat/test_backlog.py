"""Chat answers while a large import is embedded, or the index is rebuilt."""

import json
import threading
import time

import pytest

from nosce.errors import Cancelled
from nosce.memory import embeddings, index, upkeep


@pytest.fixture
def imported(mind, tmp_path):
    """The newest comes first in the file, as in ChatGPT's exports."""
    mind.recall.warm_up()
    texts = ["The zorblat feeds on turnips.", *(f"Shelf {n} is oak." for n in range(99))]
    chats = (
        {"messages": [{"role": "user", "content": text, "time": f"{2024 - n}-05-01T10:00:00Z"}]}
        for n, text in enumerate(texts)
    )
    (path := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, chats)))
    mind.import_chats(path)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_long_backlog_is_left_to_the_background_and_named(mind, imported, monkeypatch):
    monkeypatch.setattr(upkeep, "_SHORT_BACKLOG", 40)
    reply = mind.ask("What does the zorblat feed on?", private=True)
    assert "100 memories are not yet searchable by meaning" in reply.notice
    assert "turnips" in reply.prompt
    wait_until(lambda: not mind.recall.behind)
    assert mind.ask("What does the zorblat feed on?", private=True).notice is None


def test_the_newest_are_embedded_first(mind, imported):
    embeddings.embed_batch(mind.record, mind.recall.encoder)
    sql = "SELECT text FROM passages_to_embed JOIN recallable_passages ON id = passage_id"
    waiting = {row[0] for row in mind.record.all(sql)}
    assert waiting == {f"Shelf {n} is oak." for n in range(embeddings.BATCH - 1, 99)}


def test_a_short_one_is_waited_for_and_can_be_cancelled(mind, imported):
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        mind.ask("Hello", on_progress=lambda _: cancel.set(), cancel=cancel)
    assert 0 < mind.recall.behind < 100
    assert mind.ask("What does the zorblat feed on?").notice is None


def test_the_newest_are_found_by_meaning_while_the_index_is_rebuilt(mind, imported, monkeypatch):
    mind.recall.sync()
    mind.memories.erase(mind.memories.add("A secret").id)
    for module in (index, upkeep):
        monkeypatch.setattr(module, "BRIEF_ROWS", 10)
    with monkeypatch.context() as patch:
        patch.setattr(upkeep.Upkeep, "_catch_up_in_background", lambda _: None)
        [hit] = mind.recall.search("Which animal eats root vegetables?", 1, wait=False)
        assert "zorblat" in hit.passage
        assert mind.recall.behind == mind.memories.count() - 10
        assert not mind.record.one("SELECT 1 FROM vector_index")
    mind.recall.keep_up()
    wait_until(lambda: not mind.recall.behind and mind.record.one("SELECT 1 FROM vector_index"))
