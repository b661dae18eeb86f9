import json

import pytest

from nosce.cli import run

OSLO, NUTS = "I live in Oslo.", "I am allergic to peanuts."


@pytest.fixture
def nosce(capsys, monkeypatch, open_mind):
    monkeypatch.setattr("nosce.mind.Mind", lambda model: open_mind())

    def nosce(*arguments, status=0):
        assert run([*map(str, arguments), "--json"], open_window=None) == status
        out, err = capsys.readouterr()
        return err if status else [json.loads(line) for line in out.splitlines()]

    return nosce


def texts(entries):
    return [entry["text"] for entry in entries]


def test_entries_are_listed_with_their_sources_and_changed(nosce):
    [reply] = nosce("ask", OSLO)
    [oslo] = nosce("profile")
    assert (oslo["text"], oslo["source"]) == (OSLO, reply["message_id"])
    assert {"id", "time"} <= oslo.keys()
    [nuts] = nosce("profile", "add", NUTS)
    assert texts(nosce("profile", "move", nuts["id"], 1)) == [NUTS, OSLO]
    nosce("profile", "edit", oslo["id"], "I live in Cork.")
    assert texts(nosce("profile", "pin", oslo["id"])) == ["I live in Cork.", NUTS]
    nosce("profile", "remove", nuts["id"])
    assert "no entry" in nosce("profile", "remove", nuts["id"], status=1)
    assert nosce("profile", "undo", reply["message_id"]) == []


def test_what_was_said_while_it_was_off_can_be_read_and_then_forgotten(nosce):
    nosce("profile", "off")
    nosce("ask", NUTS)
    nosce("profile", "on")
    assert (texts(nosce("profile", "read")), nosce("profile")) == ([NUTS], [])
    assert texts(nosce("profile", "accept", "--all")) == [NUTS]
    [asked] = nosce("ask", "Forget that I am allergic to peanuts.")
    assert asked["to_forget"] == [NUTS]
    assert NUTS in texts(nosce("profile", "forget", asked["message_id"]))
    assert nosce("profile", "--all") == []
