"""Commands that a running window or server takes over."""

import contextlib
import json
import subprocess
import sys

import openai
import pytest

from nosce.cli.hosting import Host
from support.commands import nosce, objects, refusal


@pytest.fixture
def host(mind, engine):
    """Only this process's model says this."""
    engine.reply = lambda _: "Grüße from the host."
    mind.load_model()
    mind.change_settings(model="smollm2-135m", max_reply_tokens=16)
    with contextlib.closing(Host(mind)) as host:
        yield host


def test_ask_is_answered_by_the_host_and_stored(host, mind, tmp_path):
    (file := tmp_path / "a.txt").write_text("The gate's code is 77.")
    [reply] = objects(nosce("--json", "ask", "What is the code?", "--attach", file))
    assert reply["reply"] == "Grüße from the host."
    [chat] = mind.chats.all()
    assert [each.name for each in mind.chats.attachments.of_chat(chat.id)] == ["a.txt"]
    assert "from the host" in nosce("ask", "Hello").stdout


def test_search_and_refusals_are_the_same_as_without_it(host, mind):
    mind.memories.add("A blorf is a purple fruit")

    def results():
        [found] = objects(nosce("memory", "search", "blorf", "--json"))
        return found["hits"][0]["text"], refusal(nosce("ask", "Hi", "--preset", "none"))

    hosted = results()
    host.close()
    assert hosted == results()
    assert hosted[0] == "A blorf is a purple fruit"


def test_a_command_that_needs_another_engine_runs_by_itself(host):
    objects(nosce("settings", "context", 1024, "--json"))
    assert "host" not in objects(nosce("ask", "--plain", "Hello", "--json"))[0]["reply"]


def test_serve_says_where_it_listens_and_a_killed_one_is_no_obstacle(home, small_model, encoder):
    command = [sys.executable, "-m", "nosce", "serve", "--port", "0", "--json"]
    with subprocess.Popen([*command, "--model", small_model.name], stdout=subprocess.PIPE) as serve:
        try:
            line = json.loads(serve.stdout.readline())
            with openai.OpenAI(base_url=line["url"], api_key=line["key"]) as client:
                assert client.models.list().data[0].id == small_model.name
        finally:
            serve.kill()
    assert [*home.glob("hosts/*.json")]
    assert objects(nosce("memory", "search", "Nosce", "--json"))[0]["hits"]
