"""A chat's prompt stays in the model's cache, and nothing else reaches the disk."""

import json

import pytest
from llama_cpp import Llama

from nosce.engine import LlamaEngine
from nosce.mind import Mind
from support.tiny_models import write_model

LONG = "I walked along the river and counted the herons. " * 8


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("tiny") / "tiny.gguf", "qwen3")


class Watched(LlamaEngine):
    def generate(self, requests, **options):
        self.done = super().generate(requests, **options)
        self.first = getattr(self, "first", self.done[0])
        return self.done


@pytest.fixture
def start(home, encoder, tiny):
    def start():
        mind = Mind(home, str(tiny), encoder=encoder, make_engine=Watched)
        mind.change_settings(max_reply_tokens=16, threads=1)
        return mind

    return start


def begun(mind):
    chat_id = mind.chats.create("walk").id
    mind.ask(LONG, chat_id)
    mind.read_ahead(chat_id)
    return chat_id


def saved_text(home, tiny):
    [file] = (home / "cache").iterdir()
    tokens = json.loads(file.read_bytes().partition(b"\n")[0])["tokens"]
    return Llama(str(tiny), vocab_only=True, verbose=False).detokenize(tokens).decode()


def test_a_chat_is_not_read_again_after_a_restart_or_another_chat(start):
    with start() as mind:
        chat_id = begun(mind)
    with start() as mind:
        for _ in range(2):
            mind.ask("Go on.", chat_id)
            assert mind.engine.done[0].cached_tokens > len(LONG)
            for other in "Hello there.", "Good day.":
                mind.ask(other, plain=True)


def test_what_is_private_or_unsent_is_never_saved(start, home, tiny):
    with start() as mind:
        chat_id = begun(mind)
        mind.ask("My code word is zebra.", chat_id, private=True)
        mind.read_ahead(chat_id, "My code word is zebra.")
        mind.ask("My code word is zebra. " + LONG, private=True)
    assert "herons" in saved_text(home, tiny)
    assert "zebra" not in saved_text(home, tiny)


@pytest.mark.parametrize("already_saved", [True, False])
def test_deleting_a_chat_leaves_no_cache_of_it(start, home, already_saved):
    with start() as mind:
        chat_id = begun(mind)
        if already_saved:
            mind.ask("Hello there.", plain=True)
            assert list(home.glob("cache/*"))
        mind.chats.delete(chat_id)
    assert not list(home.glob("cache/*"))


def test_what_is_read_ahead_is_the_next_prompt(mind, engine):
    chat_id = mind.ask("What is the capital of Peru?").chat_id
    mind.memories.add("My cat is called Felix")
    stored = mind.memories.count()
    mind.read_ahead(chat_id, "What is my cat called?")
    assert mind.memories.count() == stored
    engine.requests.clear()
    mind.ask("What is my cat called?", chat_id)
    assert engine.read == [engine.requests[0].messages]
    assert "Felix" in engine.read[0][-1].content


@pytest.mark.parametrize(("text", "steady"), [(LONG * 6, True), ("Hello.", False)])
def test_a_new_belief_does_not_have_a_long_chat_read_again(mind, engine, text, steady):
    def system_message():
        engine.requests.clear()
        mind.ask(text, chat_id)
        return engine.requests[0].messages[0].content

    chat_id = mind.chats.create("walk").id
    list(mind.inquire(1, hypothesis="I can multiply two 4-digit numbers"))
    before = system_message()
    assert "multiply" in before
    list(mind.inquire(1, hypothesis="I can add two 9-digit numbers"))
    assert (system_message() == before) is steady


@pytest.mark.parametrize("text", ["What is the capital of Peru?", "Write a poem for my cat."])
def test_a_new_chats_first_message_is_read_as_it_will_be_asked(start, text):
    with start() as mind:
        mind.memories.add("My cat is called Felix.")
        mind.update_profile()
        mind.read_ahead(None, text, instructions="Be brief.")
        mind.ask(text, instructions="Be brief.")
        assert mind.engine.first.prompt_tokens - mind.engine.first.cached_tokens <= 2
