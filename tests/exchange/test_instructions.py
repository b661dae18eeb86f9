"""Instructions, presets and replies' prefaces, out and back in."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from nosce.chat import Chats, Preset, Presets, Reply
from nosce.record import Record
from support.exports import lines
from support.records import HOMES, contents

PREFACE = "I'm unreliable at adding, so I used the calculator.\n\n"


def chats(home):
    return Chats(home.record, home.memories)


def instructed(home, text="Rhyme."):
    question = chats(home).add_question(None, "What is 2 + 2?", None)
    reply = Reply(PREFACE + "4.", "", "stop", "model", strategy="tool", preface=PREFACE)
    chats(home).add_reply(question, reply, "owner", None)
    return chats(home).set_instructions(question.chat_id, text).id


def exported(home):
    return [json.loads(line) for line in home.export().read_text("utf-8").splitlines()]


def test_they_come_back_whole(here, there):
    instructed(here)
    Presets(here.record).save("Poet", "Scan.")
    assert there.read(here.export()).problems == []
    assert contents(there.record) == contents(here.record)
    assert chats(there).all()[0].instructions == "Rhyme."
    assert Presets(there.record).all() == [Preset("Poet", "Scan.")]


def test_a_later_export_brings_new_ones_and_the_homes_own_stand(here, there):
    chat_id = instructed(here, "")
    there.read(here.export())
    chats(here).set_instructions(chat_id, "Rhyme.")
    assert there.read(here.export()).problems == []
    [chat] = chats(there).all()
    assert chat.instructions == "Rhyme."
    chats(there).set_instructions(chat.id, "")
    Presets(there.record).save("poet", "Shout.")
    Presets(here.record).save("Poet", "Scan.")
    before = contents(there.record)
    problems = "\n".join(there.read(here.export()).problems)
    assert "instructions of the chat 'What is 2 + 2?' were left out" in problems
    assert "the preset “Poet” differs here" in problems
    assert contents(there.record) == before


@pytest.mark.parametrize(
    ("table", "change", "cause"),
    [
        ("chats", {"instructions": "x" * 5000}, "too long"),
        ("presets", {"text": None}, "empty"),
        ("replies", {"aids": "{"}, "its aids cannot be"),
        ("replies", {"portrait": "[1]"}, "its portrait cannot be"),
    ],
)
def test_a_bad_value_is_reported_and_the_chat_comes_in(here, there, table, change, cause):
    instructed(here)
    Presets(here.record).save("Poet", "Scan.")
    rows = exported(here)
    next(line for line in rows if line.get("table") == table)["row"] |= change
    [problem] = there.read(lines(*rows)).problems
    assert cause in problem
    assert there.chats() == here.chats()


def test_one_chats_export_has_them(here):
    chat_id = instructed(here)
    assert "## Instructions\n\nRhyme.\n" in here.export("chat.md", chat_id).read_text("utf-8")
    messages = json.loads(here.export("chat.jsonl", chat_id).read_text("utf-8"))["messages"]
    assert messages[0] == {"role": "system", "content": "Rhyme."}


def test_a_format_5_export_gets_its_prefaces(here, there):
    instructed(here, "")
    header, *rows = exported(here)
    for line in rows[:-1]:
        for column in ("about", "aids", "preface", "portrait", "instructions"):
            line["row"].pop(column, None)
    assert there.read(lines(header | {"version": 5}, *rows)).problems == []
    assert contents(there.record) == contents(here.record)


@pytest.mark.parametrize(
    ("strategy", "text", "preface"),
    [
        ("tool", PREFACE + "4.\n\nYes.", PREFACE),
        ("tool", "Reworded.\n\n4.", None),
        ("direct", PREFACE + "4.", None),
    ],
)
def test_a_format_5_home_gets_its_prefaces(home, strategy, text, preface):
    with zipfile.ZipFile(next(path for path in HOMES if path.stem == "format-5")) as packed:
        packed.extractall(home)
    with closing(sqlite3.connect(home / "record.sqlite")) as db, db:
        db.execute("UPDATE replies SET strategy = ?", [strategy])
        db.execute("UPDATE memories SET text = ? WHERE role = 'assistant'", [text])
    with closing(Record(home)) as record:
        assert record.value("SELECT preface FROM replies") == preface
