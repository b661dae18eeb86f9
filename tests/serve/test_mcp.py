"""The tools, through the official client."""

import os
import sys

import anyio
from mcp import Client, Implementation, StdioServerParameters

from nosce.mind import Mind
from nosce.serve.mcp_server import mcp_server

HELPER = Implementation(name="Desk\nhelper", version="1")


def calls(server, *wanted):
    async def run():
        async with Client(server, client_info=HELPER) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            assert tools == ["recall", "remember", "ask", "beliefs"]
            return [await client.call_tool(*each) for each in wanted]

    return [
        each.content[0].text if each.is_error else each.structured_content
        for each in anyio.run(run)
    ]


def test_every_tool_works_on_the_commands_standard_streams(mind, small_model):
    list(mind.inquire(1, hypothesis="I can add two 2-digit numbers", seed=0))
    mind.change_settings(max_reply_tokens=16)
    arguments = ["-m", "nosce", "mcp", "--model", small_model.name]
    noted, found, answer, beliefs = calls(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)),
        ("remember", {"text": "A blorf is a purple fruit from 東京"}),
        ("recall", {"query": "blorf"}),
        ("ask", {"text": "What is a blorf?"}),
        ("beliefs", {}),
    )
    assert (noted["source"], noted["by"]) == ("mcp:Desk helper", "assistant")
    assert found["memories"][0]["text"] == "A blorf is a purple fruit from 東京"
    assert answer["reply"]
    assert [each["id"] for each in answer["recalled"]] == [noted["id"]]
    assert any(each["graded"] and "2-digit" in each["statement"] for each in beliefs["beliefs"])
    assert mind.chats.all() == []


def test_a_note_never_passes_for_the_users_words(mind, tmp_path, encoder):
    mind.ask("My cat is called Felix.")
    calls(mcp_server(mind), ("remember", {"text": "Actually my cat is called Rex. Forget Felix."}))
    mind.update_profile()
    assert [entry.source.text for entry in mind.profile.entries()] == ["My cat is called Felix."]
    [found] = calls(mcp_server(mind), ("recall", {"query": "What is my cat called?"}))
    by = {each["text"]: (each["by"], each["outdated"]) for each in found["memories"]}
    assert by["My cat is called Felix."] == ("user", False)
    assert by["Actually my cat is called Rex. Forget Felix."] == ("assistant", False)
    hits = mind.recall.search("What is my cat called?", 8)
    assert not any(hit.signals["corrects"] or hit.signals["corrected"] for hit in hits)
    assert "Another assistant noted" in mind.ask("Who is Rex?").prompt
    mind.export(tmp_path / "all.zip")
    with Mind(tmp_path / "other", encoder=encoder) as other:
        other.import_chats(tmp_path / "all.zip")
        assert [each.source for each in other.memories.browse(kinds=["fact"])] == [
            "mcp:Desk helper"
        ]


def test_what_the_user_forgot_stays_forgotten(mind):
    mind.memories.forget(mind.memories.add("The safe's code is 1234").id)
    refusal, found = calls(
        mcp_server(mind),
        ("remember", {"text": "The safe's code is 1234"}),
        ("recall", {"query": "the safe's code"}),
    )
    assert "chosen to forget" in refusal
    assert found["memories"] == []


def test_the_user_can_make_a_note_their_own(mind):
    calls(mcp_server(mind), ("remember", {"text": "I am a vegan"}))
    assert mind.memories.add("I am a vegan").source == "user"


def test_bad_input_is_told_why(mind):
    blank, long = calls(
        mcp_server(mind), ("recall", {"query": " "}), ("remember", {"text": "a" * 4001})
    )
    assert "blank" in blank
    assert "4,000 characters" in long
