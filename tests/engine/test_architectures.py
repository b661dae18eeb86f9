"""However a reply is reached, its log-probabilities are those of a context that held nothing."""

import random
import string
import threading
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from llama_cpp import Llama

from nosce.engine import EngineOptions, LlamaEngine, Message, Priority, Request, backends
from support.tiny_models import BLOCKS, WINDOW, write_model

CONTEXT = 512
RECURRENT = ("mamba", "lfm2")
# The cache holds 16-bit floats, which are summed in another order in each layout.
TOLERANCE = 0.02


def words(seed, length):
    return "".join(random.Random(seed).choices(string.ascii_lowercase, k=length))


def asking(text, reply_length=8):
    """Every letter is a token. The reply is forced, so that a near tie cannot change it."""
    return Request((Message("user", text),), reply_length, forced=words(text, reply_length))


class Rig:
    def __init__(self, path, architecture):
        self.architecture, self.recurrent = architecture, architecture in RECURRENT
        self.engine = LlamaEngine(path, EngineOptions(context=CONTEXT, threads=1))
        backends.start()
        self.plain = Llama(
            str(path), n_ctx=2048, n_threads=1, n_threads_batch=1, logits_all=True, verbose=False
        )

    def afresh(self, done):
        """By llama-cpp-python's own class, with one sequence and an empty cache."""
        tokens = self.plain.tokenize((done.prompt + done.text).encode(), False, special=True)
        self.plain._ctx.kv_cache_clear()
        self.plain.reset()
        self.plain.eval(tokens)
        rows = np.arange(done.prompt_tokens - 1, len(tokens) - 1)
        return Llama.logits_to_logprobs(self.plain.scores[rows])[
            np.arange(len(rows)), tokens[done.prompt_tokens :]
        ]

    def check(self, requests, **options):
        completions = self.engine.generate(requests, **options)
        for done in completions:
            assert len(done.logprobs) == len(done.text)
            assert done.logprobs == pytest.approx(self.afresh(done), abs=TOLERANCE)
        return completions


@pytest.fixture(scope="module", params=BLOCKS)
def rig(request, tmp_path_factory):
    path = tmp_path_factory.mktemp(request.param) / "tiny.gguf"
    rig = Rig(write_model(path, request.param), request.param)
    yield rig
    rig.engine.close()
    rig.plain.close()


def test_it_loads_and_a_far_earlier_token_matters(rig):
    assert rig.engine.info.architecture == rig.architecture
    one = asking("aaaa" + words("far", 2 * WINDOW))
    other = replace(one, messages=(Message("user", "zzzz" + words("far", 2 * WINDOW)),))
    first, second = rig.check([one, other])
    assert first.logprobs != pytest.approx(second.logprobs, abs=TOLERANCE)


def test_the_same_prompt_again(rig):
    request = asking(words("again", 4 * WINDOW))
    [cold], [warm] = (rig.check([request], priority=Priority.CHAT) for _ in range(2))
    assert cold.cached_tokens < 10
    assert warm.cached_tokens == (0 if rig.recurrent else warm.prompt_tokens - 1)


def test_a_conversation_goes_on_from_the_cache(rig):
    first = asking(words("talk", 3 * WINDOW))
    [said] = rig.check([first], priority=Priority.CHAT)
    turns = (*first.messages, Message("assistant", said.text), Message("user", "and"))
    [more] = rig.check([replace(first, messages=turns)], priority=Priority.CHAT)
    assert more.cached_tokens == said.prompt_tokens + said.tokens - 1


def test_a_batch_with_a_common_prefix(rig):
    prefix = words("common", 3 * WINDOW)
    completions = rig.check([asking(prefix + words(n, 3 + n % 5), 4 + n % 3) for n in range(20)])
    shared = sum(done.cached_tokens >= len(prefix) for done in completions)
    assert shared == (0 if rig.recurrent else 19)


def test_a_prefix_whose_cells_have_been_used_again(rig):
    """A sliding window gives up a slot's early cells, while the slot still lists their tokens."""
    for seed in range(2):
        text = words(f"long {seed}", 10 * WINDOW)
        for request in asking(text), asking(text[:-1], 9 * WINDOW), asking(text[: 3 * WINDOW]):
            rig.check([request], priority=Priority.CHAT)
        rig.check([asking(text[::-1], 9 * WINDOW)], priority=Priority.CHAT)
        rig.check([asking(text[::-1][: 3 * WINDOW])], priority=Priority.CHAT)


def test_a_batch_too_big_for_the_cache(rig):
    completions = rig.check([asking(words(n % 4, 130) + str(n), 40) for n in range(8)])
    assert {done.tokens for done in completions} == {40}


@pytest.mark.parametrize("priority", [Priority.CHAT, Priority.URGENT])
def test_a_batch_that_is_overtaken(rig, priority):
    interrupted = []

    def interrupt(*_):
        if not interrupted:
            interrupted.append(True)
            rig.check([asking(words(f"urgent {n}", 40)) for n in range(3)], priority=priority)

    prefix = words(f"slow {priority}", 2 * WINDOW)
    completions = rig.check([asking(f"{prefix}{n}", 60) for n in range(16)], on_text=interrupt)
    assert interrupted
    assert {done.tokens for done in completions} == {60}


def test_what_a_cancelled_batch_leaves_behind(rig):
    cancel = threading.Event()
    requests = [asking(words(f"stop {n}", 2 * WINDOW), 400) for n in range(16)]
    stopped = rig.check(requests, on_text=lambda *_: cancel.set(), cancel=cancel)
    assert "cancelled" in {done.finish for done in stopped}
    going_on = [
        replace(request, prefill=done.text[:300] + "x", forced="onwards")
        for request, done in zip(requests, stopped, strict=True)
    ]
    rig.check(going_on[:4] + [replace(request, forced="anew") for request in requests[:4]])


def chat_of(seed):
    turns = [Message("user", words(seed, 5 * WINDOW)), Message("assistant", words(seed, WINDOW))]
    return turns, replace(asking("more"), messages=(*turns, Message("user", "more")))


@pytest.mark.parametrize("draft", ["", "more", "most of it"])
def test_reading_ahead_leaves_only_the_new_message_to_read(rig, draft):
    turns, request = chat_of(f"ahead {draft}")
    rig.engine.read_ahead(turns, threading.Event(), draft)
    [done] = rig.check([request], priority=Priority.CHAT)
    assert done.cached_tokens > 6 * WINDOW


def test_a_read_that_is_interrupted_again_and_again(rig):
    request, finished = asking(words("busy", 400)), threading.Event()

    def pester():
        for _ in range(200):
            if not finished.is_set():
                rig.engine.count_tokens(request.messages[:1])

    pestering = threading.Thread(target=pester)
    pestering.start()
    rig.check([request], priority=Priority.CHAT)
    finished.set()
    pestering.join()


def test_a_saved_cache_goes_on_where_it_was_and_a_damaged_one_is_not_used(rig, tmp_path):
    def displace():
        for number in range(2):
            rig.check([asking(words(f"other {number}", 60))], priority=Priority.CHAT)

    (turns, request), path = chat_of("saved"), tmp_path / "cache" / "chat"
    rig.engine.read_ahead(turns, threading.Event())
    assert not rig.engine.save_cache(turns, path, CONTEXT)
    assert rig.engine.save_cache(turns, path, WINDOW)
    assert not rig.engine.load_cache(turns, path)
    displace()
    whole = path.read_bytes()
    zeroed = whole[:-64] + bytes(64)
    for damaged in b"", b"[]\n", whole[:-1], zeroed, whole.replace(b"[", b"[7, ", 1):
        path.write_bytes(damaged)
        assert not rig.engine.load_cache(turns, path)
    path.write_bytes(whole)
    assert rig.engine.load_cache(turns, path)
    [done] = rig.check([request], priority=Priority.CHAT)
    assert done.cached_tokens > 6 * WINDOW
    displace()
    rig.engine.load_cache(turns, path)
    rig.check([asking(turns[0].content[: 2 * WINDOW])], priority=Priority.CHAT)


def test_one_reply_of_a_batch_stops_once_it_has_said_enough(rig):
    requests = [asking(words(f"enough {n}", 9), 400) for n in range(2)]
    short, whole = rig.check(requests, enough=lambda position, text: position == 0)
    assert (short.finish, whole.finish) == ("enough", "length")
    assert short.tokens < whole.tokens


def test_a_chat_whose_last_turn_is_written_differently_goes_on_from_before_it(rig, tmp_path):
    """Recalled notes and empty reasoning are left out of earlier turns."""
    path = write_model(tmp_path / "tiny.gguf", rig.architecture)
    turns = [Message("user", words("first", 200)), Message("assistant", words("reply", 20))]
    with closing(LlamaEngine(path, EngineOptions(context=2048, threads=1))) as engine:
        for number in range(3):
            asked = Message("user", words(number, 20))
            noted = Message("user", f"{asked.content} {words('notes', 900)}")
            request = replace(asking(""), messages=(*turns, noted))
            [done] = engine.generate([request], priority=Priority.CHAT)
            assert done.logprobs == pytest.approx(rig.afresh(done), abs=TOLERANCE)
            assert number == 0 or done.cached_tokens > 220 + 30 * (number - 1)
            turns += [asked, Message("assistant", done.text)]
