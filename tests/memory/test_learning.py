import random
import subprocess
import sys

import pytest

from nosce.engine import Completion
from nosce.errors import Cancelled, NosceError

ANIMALS = ["otters", "herons", "voles", "newts", "badgers", "owls"]


class Reader:
    """A model whose likelihood for the next text is whatever ``gain`` makes of the prompt."""

    def __init__(self, gain):
        self.gain, self.requests = gain, []

    def generate(self, requests, on_done, **_):
        self.requests += requests
        gains = [self.gain(request.messages[-1].content) for request in requests]
        return [Completion("", "stop", "", logprobs=(gain - 50,)) for gain in gains]


@pytest.fixture
def talk(record, memories):
    """Documents and facts on the same subjects, then 36 chats of one exchange."""
    replies = []
    with record.write():
        for animal in ANIMALS:
            for place in ("river", "wood", "marsh"):
                memories.add(f"I saw {animal} by the {place}")
            for year in ("spring", "winter"):
                memories.add(f"Survey of the county, {year}: {animal} present", "document")
        for n in range(36):
            chat = {"chat_id": str(record.insert("chats", title="")), "kind": "message"}
            memories.add(f"Where did I see {ANIMALS[n % 6]}?", role="user", **chat)
            replies.append(memories.add(f"Ledger entry {n} covers it", role="assistant", **chat))
    return replies


def test_what_helps_the_model_rises_until_the_shipped_weights_are_restored(recall, talk):
    def kinds():
        return [hit.memory.kind for hit in recall.search("Where did I see owls?", 2)]

    before = kinds()
    learning = recall.learn(Reader(lambda prompt: 10 * ("Survey" in prompt)))
    assert (learning.adopted, learning.turns, recall.learned) == (True, 36, True)
    assert learning.after > learning.before
    assert "document" not in before
    assert kinds() == ["document", "document"]
    recall.restore_shipped()
    assert (kinds(), recall.learned) == (before, False)


def test_noise_is_not_adopted_and_the_future_is_never_shown(recall, record, memories, talk):
    future = memories.add("I saw otters, herons, voles, newts, badgers and owls in a dream")
    shown = memories.add("I saw otters by the river")
    with record.write() as db:
        db.executemany("INSERT INTO derivations VALUES (?, ?)", [(shown.id, r.id) for r in talk])
    rng = random.Random(0)
    reader = Reader(lambda _: rng.random())
    learning = recall.learn(reader, turns=24)
    assert (learning.adopted, learning.turns, recall.learned) == (False, 24, False)
    assert "nothing has changed" in learning.summary
    assert len(reader.requests) == 24 * 7
    for request in reader.requests:
        prompt = request.messages[-1].content
        assert not any(text in prompt for text in (future.text, shown.text, request.forced))


def test_too_little_conversation_is_explained(recall, memories):
    memories.add("I like tea")
    with pytest.raises(NosceError, match=r"too little conversation.*there are 0"):
        recall.learn(Reader(len))
    with pytest.raises(NosceError, match="at least 20 turns"):
        recall.learn(Reader(len), turns=3)


def test_cancelling_changes_nothing(recall, talk):
    def cancel(progress):
        if progress.stage == "Training recall":
            raise Cancelled

    with pytest.raises(Cancelled):
        recall.learn(Reader(len), cancel, turns=20)
    assert not recall.learned


def test_the_calling_process_never_imports_torch():
    code = "import sys, nosce.memory.recall; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
