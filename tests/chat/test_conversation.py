import threading

import pytest

from nosce.engine import PromptTooLong
from nosce.workers import WorkerDied

BLORF = "A blorf is a purple fruit that grows in caves"


def test_both_sides_are_stored_with_what_was_recalled(open_mind, engine):
    mind = open_mind()
    fact = mind.memories.add(BLORF)
    engine.reply = lambda _: "In caves."
    pieces = []
    reply = mind.ask("Where does a blorf grow?", on_text=pieces.append)
    assert (pieces, reply.recalled) == (["In", " caves."], (fact,))
    assert BLORF in reply.prompt.split("<user>")[-1]
    chats = open_mind().chats
    [chat] = chats.all()
    question, answer = chats.messages(chat.id)
    assert (chat.title, question.role, answer.text) == (question.text, "user", "In caves.")
    assert (chats.reply(answer).recalled, chats.reply(answer).prompt) == ((fact,), reply.prompt)


def test_what_was_said_in_one_chat_is_recalled_in_another(mind):
    mind.ask("My sister's parrot is called Ziggy.")
    assert "Ziggy" in mind.ask("What is the name of my sister's parrot?").prompt


def test_private_recalls_and_plain_does_not_and_neither_stores(mind):
    mind.memories.add(BLORF)
    before = mind.memories.count()
    assert BLORF in mind.ask("Where does a blorf grow?", private=True).prompt
    assert BLORF not in mind.ask("Where does a blorf grow?", plain=True).prompt
    assert (mind.memories.count(), mind.chats.all()) == (before, [])


def test_a_stopped_reply_is_kept_and_labelled(mind, engine):
    engine.reply = lambda _: "One two three"
    cancel = threading.Event()
    reply = mind.ask("Count", on_text=lambda _: cancel.set(), cancel=cancel)
    stored = mind.chats.reply(mind.memories.get(reply.id))
    assert (stored.text, stored.finish) == ("One", "cancelled")


@pytest.mark.parametrize(
    ("ending", "finish"),
    [
        (KeyboardInterrupt(), "cancelled"),
        (WorkerDied("The model stopped."), "interrupted"),
        (ZeroDivisionError(), "interrupted"),
    ],
)
def test_a_reply_that_is_broken_off_is_kept_and_labelled(mind, engine, home, ending, finish):
    def break_off(_):
        raise ending

    engine.reply = lambda _: "One two three"
    with pytest.raises(type(ending)):
        mind.ask("Count", on_text=break_off)
    [chat] = mind.chats.all()
    [_, stored] = map(mind.chats.reply, mind.chats.messages(chat.id))
    assert (stored.text, stored.finish) == ("One", finish)
    assert not any((home / "unfinished").iterdir())


def test_a_memory_erased_during_a_reply_is_not_kept_in_its_prompt(mind):
    fact = mind.memories.add(BLORF)
    erased = []

    def erase(_):
        erased.extend([] if erased else mind.memories.erase(fact.id))

    reply = mind.ask("Where does a blorf grow?", on_text=erase)
    assert mind.chats.reply(mind.memories.get(reply.id)).prompt == ""


def test_a_paste_that_cannot_fit_is_refused_not_cut(mind):
    with pytest.raises(PromptTooLong, match="too long"):
        mind.ask("word " * 5000)
    assert mind.chats.all() == []


def test_a_title_goes_with_a_message_that_was_edited_and_then_forgotten(mind):
    reply = mind.ask("My banjo is called Quixzarblot.")
    mind.ask("Suggest a walk.", reply.chat_id)
    mind.memories.edit(reply.question_id, "I sold it.")
    mind.memories.forget(reply.question_id)
    assert mind.chats.get(reply.chat_id).title == "Suggest a walk."
