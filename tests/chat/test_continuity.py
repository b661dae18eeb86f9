"""Long chats, and going back over a chat."""

import dataclasses

import pytest

from nosce.engine import Message
from nosce.errors import NosceError


def summarising(request):
    return "We counted turns." if "Summarise" in request.messages[-1].content else "Noted."


def texts(mind, chat_id):
    return [message.text for message in mind.chats.messages(chat_id)]


def test_old_turns_are_summarised_and_stay_recallable(mind, engine):
    engine.info = dataclasses.replace(engine.info, context=520)
    engine.reply = summarising
    chat = mind.chats.create()
    mind.change_settings(learn_profile=False)
    mind.ask("My bicycle is called Rocinante.", chat.id)
    for turn in range(9):
        reply = mind.ask(f"Turn{turn} " + "la " * 40, chat.id)
    assert "a summary in place of the first" in reply.notice
    assert "We counted turns." in reply.prompt
    assert "Turn7" in reply.prompt
    assert "Rocinante" not in reply.prompt
    assert "Rocinante" in mind.ask("What is my bicycle called?", chat.id).prompt
    assert len(texts(mind, chat.id)) == 22


def test_a_private_chat_has_its_own_turns_and_says_what_did_not_fit(mind, engine):
    engine.info = dataclasses.replace(engine.info, context=512)
    turns = [Message(role, f"{role}{n} " * 80) for n in range(4) for role in ("user", "assistant")]
    before = mind.memories.count()
    reply = mind.ask("Go on", private=True, unsaved=turns)
    assert "assistant3" in reply.prompt
    assert "user0" not in reply.prompt
    assert "did not fit" in reply.notice
    assert mind.memories.count() == before


def test_regenerating_keeps_the_question_and_samples_a_new_reply(mind, engine):
    engine.reply = lambda request: f"At {request.sampling.temperature}."
    first = mind.ask("Write a line")
    question = mind.chats.messages(first.chat_id)[0]
    mind.ask(question.text, replacing=question.id)
    assert texts(mind, first.chat_id) == ["Write a line", "At 0.7."]


def test_an_edit_starts_the_chat_again_from_that_message(mind, engine):
    engine.reply = lambda _: "Noted."
    chat_id = mind.ask("Hello there").chat_id
    mind.ask("My dog is called Rex", chat_id)
    mind.ask("He is brown", chat_id)
    edited = mind.chats.messages(chat_id)[2]
    reply = mind.ask("What is my dog called?", replacing=edited.id)
    assert "Rex" not in reply.prompt
    assert texts(mind, chat_id) == ["Hello there", "Noted.", "What is my dog called?", "Noted."]


def test_only_the_users_own_message_can_be_sent_again(mind):
    with pytest.raises(NosceError, match="your own messages"):
        mind.ask("Again", replacing=mind.ask("Hello").id)


def test_chats_are_searched_renamed_and_deleted(mind):
    garden, travel = (mind.ask(text).chat_id for text in ("Pruning roses", "Trains to Porto"))
    mind.chats.rename(garden, "  The   garden ")
    assert [chat.title for chat in mind.chats.all("GARDEN")] == ["The garden"]
    assert [chat.id for chat in mind.chats.all("rose")] == [garden]
    mind.chats.delete(garden)
    assert [chat.id for chat in mind.chats.all()] == [travel]


def test_an_old_chat_that_is_added_later_is_listed_by_its_own_time(mind):
    recent, old = mind.ask("Hello").chat_id, mind.chats.create().id
    mind.memories.add("Hi", "message", chat_id=old, role="user", time="2020-01-01T10:00:00")
    assert [chat.id for chat in mind.chats.all()] == [recent, old]


def test_reasoning_is_shown_apart_and_never_remembered(mind, engine):
    engine.reply = lambda _: "<think> Perhaps a zeppelin. </think> A balloon."
    shown, thought = [], []
    reply = mind.ask("Write one word", on_text=shown.append, on_reasoning=thought.append)
    assert (reply.text, reply.reasoning) == ("A balloon.", "Perhaps a zeppelin.")
    assert ("".join(shown), "".join(thought)) == (reply.text, reply.reasoning)
    assert not mind.memories.browse(containing="zeppelin")


@pytest.fixture
def long_chat(mind, engine):
    """A scene, and then turns so long that only a few fit."""
    engine.info = dataclasses.replace(engine.info, context=2048)
    engine.reply = lambda r: summarising(r) + " ho" * 100
    chat = mind.ask("Pretend you are a pirate.").chat_id
    for turn in range(4):
        mind.ask(f"Turn{turn} " + "la " * 300, chat)
    return chat


def test_a_summary_reads_what_it_replaces_and_the_last_exchange_stays(mind, engine, long_chat):
    [summary] = [r for r in engine.requests if "Summarise" in r.messages[-1].content]
    read = " ".join(message.content for message in summary.messages)
    assert ("pirate" in read, "Turn0" in read, "Turn2" in read) == (True, True, False)
    assert "Turn2" in engine.requests[-1].messages[-3].content


def test_a_scene_outlasts_a_summary(mind, engine, long_chat):
    engine.reply = lambda _: "I ate hardtack."
    assert mind.ask("What did you have for breakfast?", long_chat).source == "model"


def test_a_summary_gives_way_to_a_message_that_fits_alone(mind, long_chat):
    reply = mind.ask("word " * 1480, long_chat)
    assert "10 earlier messages did not fit" in reply.notice
