import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nosce.errors import Cancelled, NosceError
from nosce.memory import Memories, Recall, index_worker
from nosce.memory.scoring import rank
from nosce.paths import models_dir
from nosce.record import Record

ILLEGAL_INSTRUCTION = (
    "import os; os._exit(0xC000001D - 2**32)"
    if os.name == "nt"
    else "import signal; signal.raise_signal(signal.SIGILL)"
)
BLORF = "A blorf is a purple fruit that grows in caves"
ASKED = "Where does a blorf grow?"
BELIEFS = [
    "I can add two 2-digit numbers: right on 19 of 24",
    "I cannot count the letters in a word: right on 7 of 12",
    "I can name the capital of a country: right on 41 of 48",
]


def texts(hits):
    return [hit.memory.text for hit in hits]


@pytest.fixture
def blorf(memories):
    for belief in BELIEFS:
        memories.add(belief, "belief")
    return memories.add(BLORF)


@pytest.fixture
def cold(record, memories, tmp_path):
    recall = Recall(record, memories, tmp_path / "no models")
    yield recall
    recall.close()


def test_meaning_finds_what_shares_no_word(recall, memories, blorf):
    memories.add("I drive a blue Skoda")
    hits = recall.search("What car do I have?")
    assert hits[0].passage == "I drive a blue Skoda"
    assert hits[0].signals["bm25"] == 0
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert (len(hits), recall.ready, recall.problem) == (5, True, None)


def test_keywords_tell_apart_what_the_encoder_blurs(recall, memories):
    for number in range(4410, 4430):
        memories.add(f"Order {number} has been sent")
    assert texts(recall.search("has 4417 gone out", 1)) == ["Order 4417 has been sent"]


@pytest.mark.parametrize("beliefs", [0, 1, 3])
def test_relevance_holds_in_a_tiny_home(recall, memories, beliefs):
    for belief in BELIEFS[:beliefs]:
        memories.add(belief, "belief")
    memories.add(BLORF)
    best = recall.relevant(ASKED)[0]
    assert (best.memory.text, best.relevance > 0.6) == (BLORF, True)
    for message in ("Hi!", "Who wrote Hamlet?", "What is 12 times 7?"):
        assert all(hit.relevance < 0.6 for hit in recall.search(message) if hit.passage == BLORF)


def test_earlier_askings_and_replies_do_not_crowd_out_the_answer(recall, record, memories):
    with record.write():
        memories.add(BLORF, "message", role="user")
        for _ in range(210):
            memories.add(ASKED, "message", role="user")
        for text in ("where does a blorf grow", "Where do blorfs grow best?", "Blorfs grow where?"):
            memories.add(text, "message", role="user")
        for place in ("on trees", "in the sea", "in Peru", "in soil", "on vines", "in pots"):
            memories.add(f"A blorf grows {place}.", "message", role="assistant")
    recalled = texts(recall.relevant(ASKED))
    assert recalled[0] == BLORF
    assert ASKED not in recalled
    found = texts(recall.search(ASKED))
    assert BLORF in found
    assert found.count(ASKED) == 1


def test_a_statement_beside_a_question_is_recalled(recall, memories):
    memories.add("I live in Oslo. What should I wear?", "message", role="user")
    [hit] = recall.relevant("Where do I live?")
    assert hit.signals["question"] == 0


def test_a_prompt_gets_one_copy_of_a_text(recall, memories, blorf):
    memories.add(BLORF + ".", "message", role="user")
    assert [hit.memory for hit in recall.relevant(ASKED)] == [blorf]


def test_a_long_text_is_recalled_once_by_its_passage(recall, memories):
    filler = "The committee met again and approved the accounts. " * 40
    document = memories.add(f"{filler}\n\n{BLORF}.\n\n{filler}", "document")
    [hit] = recall.search(ASKED)
    assert hit.memory == document
    assert BLORF in hit.passage
    assert len(hit.passage) <= 500


def test_filters_apply_before_the_nearest_are_chosen(recall, record, memories, blorf):
    with record.write():
        noise = [memories.add(f"Blorf {n} grows", "message").id for n in range(120)]
    assert sorted(texts(recall.search(ASKED, kinds=["belief"]))) == sorted(BELIEFS)
    assert sorted(texts(recall.search(ASKED, exclude=[*noise, blorf.id]))) == sorted(BELIEFS)


def test_a_change_in_one_process_holds_at_once_in_another(recall, home, blorf):
    assert texts(recall.relevant(ASKED)) == [BLORF]
    other = Record(home)
    elsewhere = Memories(other)
    elsewhere.edit(blorf.id, "A blorf grows on roofs")
    assert texts(recall.relevant(ASKED)) == ["A blorf grows on roofs"]
    elsewhere.forget(blorf.id)
    assert sorted(texts(recall.search(ASKED))) == sorted(BELIEFS)
    elsewhere.restore(blorf.id)
    assert recall.search(ASKED)[0].signals["cosine"] > 0.8
    other.close()


def test_a_memory_erased_during_a_look_up_is_passed_over(recall, memories, blorf, monkeypatch):
    def erase_then_rank(*arguments):
        memories.erase(blorf.id)
        return rank(*arguments)

    monkeypatch.setattr("nosce.memory.recall.rank", erase_then_rank)
    assert sorted(texts(recall.search(ASKED))) == sorted(BELIEFS)


def test_a_chat_can_be_kept_out_of_recall(recall, record, memories, blorf):
    chat = record.insert("chats", recallable=0)
    secret = memories.add("My safe is behind the piano", "message", chat_id=str(chat))
    for recallable in (0, 1, 0):
        with record.write() as db:
            db.execute("UPDATE chats SET recallable = ?", [recallable])
        assert (secret.text in texts(recall.search("safe piano"))) == recallable
        assert record.value("SELECT count(*) FROM embeddings") == 4 + recallable


def test_a_cold_encoder_leaves_keywords_and_starts_nothing(cold, memories, blorf, tmp_path):
    memories.add("我住在北京的胡同里")
    assert texts(cold.relevant(ASKED, wait=False)) == [BLORF]
    assert texts(cold.search("北京在哪里", wait=False)) == ["我住在北京的胡同里"]
    assert cold.relevant("Who wrote Hamlet?", wait=False) == []
    assert (cold.ready, cold.problem) == (False, None)
    assert not (tmp_path / "no models").exists()


def test_an_encoder_that_cannot_be_fetched_is_explained(cold, blorf, tmp_path):
    (tmp_path / "no models").write_text("a file in the folder's place")
    assert texts(cold.relevant(ASKED)) == [BLORF]
    assert "Cannot download the memory encoder" in cold.problem
    assert not cold.ready


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise ImportError('no such library')", "no such library"),
        (ILLEGAL_INSTRUCTION, "lacks an instruction"),
    ],
)
def test_keywords_carry_on_without_lancedb(
    recall, encoder, blorf, monkeypatch, tmp_path, code, cause
):
    encoder.start()
    index_worker.stop()
    (tmp_path / "lancedb.py").write_text(code)
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        assert texts(recall.relevant(ASKED)) == [BLORF]
        assert "LanceDB" in recall.problem
        assert cause in recall.problem
        assert not recall.ready
    index_worker.stop()
    recall.warm_up()
    assert (recall.ready, recall.problem) == (True, None)


def test_a_backlog_is_finished_in_the_background(recall, record, memories, encoder, blorf):
    encoder.start()
    with record.write():
        for number in range(70):
            memories.add(f"Note {number}")
    assert BLORF in texts(recall.relevant(ASKED, wait=False))
    deadline = time.monotonic() + 60
    while record.value("SELECT count(*) FROM embeddings") < 74:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_cancelled_sync_resumes(recall, record, memories, encoder):
    def cancel(progress):
        if progress.done:
            raise Cancelled

    encoder.start()
    with record.write():
        for number in range(40):
            memories.add(f"Note {number}")
    with pytest.raises(Cancelled):
        recall.sync(cancel)
    reports = []
    recall.sync(reports.append)
    assert (reports[0].stage, reports[0].total) == ("Embedding memories", 8)
    assert len(recall.search("note", 100)) == 40


def test_vectors_from_another_encoder_are_replaced(recall, record, blorf):
    recall.sync()
    with record.write() as db:
        db.execute("UPDATE embeddings SET encoder = 'other', vector = zeroblob(768)")
    assert recall.search(ASKED)[0].signals["cosine"] > 0.8
    assert record.value("SELECT count(*) FROM embeddings WHERE encoder = 'other'") == 0


def test_threads_write_and_search_at_once(recall, memories):
    def note(number):
        added = memories.add(f"Locker {number} holds skates")
        return recall.search(f"locker {number}", 1)[0].memory == added

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(note, range(100, 112)))
    assert recall.problem is None


@pytest.mark.parametrize("query", ["don't", 'C++ "x', "a OR", "NEAR(", "*", "\0", "\ud800", "the"])
def test_a_query_is_never_syntax(recall, blorf, query):
    assert len(recall.search(query)) == 4
    assert recall.problem is None


def test_limits(recall, blorf):
    assert recall.search(" ") == recall.search(ASKED, 0) == []
    assert len(recall.search(ASKED, 10**30)) == 4
    assert texts(recall.search("padding " * 100_000 + ASKED, 1)) == [BLORF]
    with pytest.raises(NosceError, match="negative"):
        recall.search(ASKED, -1)
    with pytest.raises(NosceError, match="not a kind"):
        recall.search(ASKED, kinds=["dream"])


def test_embed_gives_unit_vectors_and_a_shared_encoder_outlives_recall(recall, record, encoder):
    Recall(record, Memories(record), models_dir(), encoder).close()
    as_passage, as_query = recall.embed([BLORF]), recall.embed([BLORF], query=True)
    assert np.linalg.norm([as_passage[0], as_query[0]], axis=1) == pytest.approx(1, abs=1e-5)
    assert 0.8 < as_passage[0] @ as_query[0] < 0.999
    assert recall.embed([]).shape == (0, 384)
