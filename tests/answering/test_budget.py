import dataclasses
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from nosce.answering import build_request, fit
from nosce.engine import Message
from support.scripted import ScriptedEngine

texts = st.integers(1, 400).map(lambda words: "word " * words)


def test_a_chat_that_fits_is_counted_once():
    engine, history = ScriptedEngine(), [Message("user", "Hi"), Message("assistant", "Hello")] * 30

    def build(kept, lines):
        return build_request("The question", max_tokens=64, history=kept, notes=lines)

    with mock.patch.object(engine, "count_tokens", wraps=engine.count_tokens) as count:
        fitted = fit(engine, build, history, ["A note"])
    assert (fitted.turns, fitted.notes, count.call_count) == (60, 1, 1)


@given(st.lists(texts, max_size=20), st.lists(texts, max_size=5), st.sampled_from([1, 6]))
def test_every_prompt_fits_with_room_to_reply_and_keeps_the_newest_turns(turns, notes, step):
    engine = ScriptedEngine()
    engine.info = dataclasses.replace(engine.info, context=1024)
    history = [Message(("user", "assistant")[n % 2], text) for n, text in enumerate(turns)]

    def build(kept, lines):
        return build_request("The question", max_tokens=768, history=kept, notes=lines)

    fitted = fit(engine, build, history, notes, step)
    assert engine.count_tokens(fitted.request.messages) <= 768
    assert list(fitted.request.messages[1:-1]) == history[len(history) - fitted.turns :]
    assert "The question" in fitted.request.messages[-1].content
