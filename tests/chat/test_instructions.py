"""Instructions for all chats and for one, and their presets."""

import pytest

from nosce.chat import Preset, PresetExists, Reply
from nosce.errors import NosceError
from nosce.instructions import LONGEST


def system(engine):
    return "".join(m.content for m in engine.requests[-1].messages if m.role == "system")


def on_disk(home, text):
    return any(text.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_chat_keeps_its_instructions_until_they_are_cleared(open_mind):
    chat_id = open_mind().ask("Hello", instructions=" Rhyme.\r\nAlways. ").chat_id
    mind = open_mind()
    mind.ask("Go on", chat_id)
    assert mind.chats.get(chat_id).instructions == "Rhyme.\nAlways."
    assert mind.chats.get(mind.ask("Hello").chat_id).instructions == ""
    mind.ask("Go on", chat_id, instructions="")
    assert mind.chats.get(chat_id).instructions == ""


def test_the_prompt_has_those_for_all_chats_and_then_the_chats_own(mind, engine):
    mind.change_settings(instructions="Use metres.")
    chat_id = mind.ask("Hello", instructions="Rhyme.").chat_id
    assert 0 <= system(engine).find("Use metres.") < system(engine).find("Rhyme.")
    for chat, options, expected in [
        (chat_id, {}, ["Use metres.", "Rhyme."]),
        (None, {}, ["Use metres."]),
        (None, {"private": True}, ["Use metres."]),
        (chat_id, {"private": True}, ["Use metres.", "Rhyme."]),
        (chat_id, {"private": True, "instructions": "Shout."}, ["Use metres.", "Shout."]),
        (chat_id, {"plain": True}, []),
        (chat_id, {"plain": True, "instructions": "Shout."}, ["Shout."]),
    ]:
        mind.ask("Go on", chat, **options)
        assert [t for t in ("Use metres.", "Rhyme.", "Shout.") if t in system(engine)] == expected
    mind.read_ahead(chat_id)
    assert "Rhyme." in engine.read[-1][0].content


@pytest.mark.parametrize("mode", ["private", "plain"])
def test_they_are_not_stored_where_the_message_is_not(mind, home, mode):
    chat_id = mind.ask("Hello", instructions="Rhyme.").chat_id
    mind.ask("Go on", chat_id, instructions="Speak Quenya.", **{mode: True})
    assert mind.chats.get(chat_id).instructions == "Rhyme."
    assert not on_disk(home, "Quenya")


def test_they_are_backed_up_and_leave_the_disk_with_their_chat(mind, home):
    chat_id = mind.ask("Hello", instructions="Speak Quenya.").chat_id
    mind.backups.take(mind.record)
    assert on_disk(home / "backups", "Quenya")
    mind.chats.delete(chat_id)
    assert not on_disk(home, "Quenya")


@pytest.mark.parametrize(
    ("text", "cause"), [("x" * (LONGEST + 1), "4,001 characters"), ("a\udcff", "not valid Unicode")]
)
def test_bad_ones_are_refused_and_change_nothing(mind, text, cause):
    chat_id = mind.ask("Hello", instructions="Rhyme.").chat_id
    for attempt in (
        lambda: mind.ask("Go on", chat_id, instructions=text),
        lambda: mind.chats.set_instructions(chat_id, text),
        lambda: mind.change_settings(instructions=text),
        lambda: mind.presets.save("Bad", text),
    ):
        with pytest.raises(NosceError, match=cause):
            attempt()
    assert len(mind.chats.messages(chat_id)) == 2
    assert mind.chats.get(chat_id).instructions == "Rhyme."
    assert (mind.settings.instructions, mind.presets.all()) == ("", [])


def test_a_preset_is_overwritten_only_on_purpose(mind):
    presets = mind.presets
    presets.save(" My  poet ", "Rhyme.")
    with pytest.raises(PresetExists, match="My poet"):
        presets.save("my poet", "Scan.")
    assert presets.get("MY POET") == Preset("My poet", "Rhyme.")
    presets.save("my poet", "Scan.", replace=True)
    assert presets.all() == [Preset("my poet", "Scan.")]
    presets.remove("My poet")
    with pytest.raises(NosceError, match="no preset called"):
        presets.remove("My poet")
    for name, text, cause in [(" ", "Rhyme.", "from 1 to 60"), ("Poet", " ", "empty")]:
        with pytest.raises(NosceError, match=cause):
            presets.save(name, text)


def stored_with_aids(mind):
    question = mind.chats.add_question(None, "Are you human?", None)
    fields = {
        "about": "self",
        "aids": ("retry", "opening"),
        "preface": "So.\n\n",
        "portrait": ("k",),
    }
    reply = Reply("So.\n\nNo.", "prompt", "stop", "model", **fields)
    return question, mind.chats.add_reply(question, reply, "owner", None)


def test_a_reply_is_read_back_with_its_aids(mind):
    _, reply = stored_with_aids(mind)
    assert mind.chats.reply(mind.memories.get(reply.id)) == reply


def test_erasing_what_a_reply_saw_leaves_its_aids(mind):
    _, reply = stored_with_aids(mind)
    seen = mind.memories.add("I keep bees")
    mind.record.insert("derivations", origin_id=seen.id, memory_id=reply.id)
    mind.memories.erase(seen.id)
    left = mind.chats.reply(mind.memories.get(reply.id))
    assert (left.prompt, left.about, left.aids, left.own_words) == ("", "self", reply.aids, "No.")
