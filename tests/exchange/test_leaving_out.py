"""An export leaves out what is forgotten, and an import what was erased. Both say so."""

import pytest

from nosce.errors import NosceError
from support.traces import holders

TOLD = "The code of my safe is 739146"


@pytest.fixture
def told(mind, engine):
    engine.reply = lambda request: (
        "It is 739-146." if "safe" in request.messages[-1].content else "Yes."
    )
    told = mind.ask(TOLD)
    mind.ask("Is rye bread dark?", told.chat_id)
    mind.ask("What is the code of my safe?")
    return told


@pytest.mark.parametrize("name", ["all.jsonl", "plain.jsonl", "chat.md"])
def test_forgotten_text_is_in_no_export(mind, told, tmp_path, there, name):
    mind.memories.forget(told.question_id)
    path, chat_id = tmp_path / name, told.chat_id if name == "chat.md" else None
    report = mind.export(path, chat_id, plain=name == "plain.jsonl")
    assert "739" + "146" not in path.read_text().replace("-", "")
    assert "rye bread" in path.read_text()
    if name == "all.jsonl":
        assert f"Left out {mind.memories.count(forgotten=True)} forgotten" in report.summary(
            "Exported"
        )
        assert there.read(path).problems == []
        assert [m.text for m in there.messages()] == [
            m.text for m in mind.memories.browse(kinds=["message"], oldest_first=True)
        ]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("whole_chat", [False, True])
def test_an_older_export_brings_back_nothing_and_doubles_nothing(
    home, mind, told, tmp_path, plain, whole_chat
):
    mind.export(path := tmp_path / "old.jsonl", plain=plain)
    erased = (
        mind.chats.delete(told.chat_id) if whole_chat else mind.memories.erase(told.question_id)
    )
    before = mind.chats.all(), mind.memories.browse()
    for _ in range(2):
        summary = mind.import_chats(path).summary("Imported")
        assert f"Left out {len(erased)} that had been erased here." in summary
        assert (mind.chats.all(), mind.memories.browse()) == before
        assert holders(home, "739146", "739-146") == []
        with mind.record.write() as db:
            db.execute("DELETE FROM properties WHERE name LIKE 'export %'")


def test_nor_does_an_export_from_another_home(mind, told, there, tmp_path):
    mind.export(path := tmp_path / "all.zip")
    there.read(path)
    there.memories.erase(there.messages()[0].id)
    mind.ask("Say the code of my safe again", told.chat_id)
    mind.ask("Is rye bread sour?", told.chat_id)
    mind.export(path)
    assert there.read(path).messages == 3
    assert holders(there.record.home, "739146", "739-146") == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("thesis.docx", b"PK\x03\x04 and so on"),
        ("notes.md", b"# Notes\n\n## Monday\n\nRye."),
        ("data.jsonl", b'{"id": "1", "messages": [{"role": "user", "content": "Hi"}]}\n'),
    ],
)
def test_only_an_export_is_replaced_unasked(mind, told, tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(NosceError, match="not one of Nosce's exports"):
        mind.export(path)
    assert path.read_bytes() == content
    mind.export(path, overwrite=True)
    for instructions in ("", 'Say "rye".\n\nBe brief.'):
        mind.chats.set_instructions(told.chat_id, instructions)
        for options in ({"chat_id": told.chat_id}, {"plain": True}, {}):
            assert mind.export(path, **options).messages


def test_a_stopped_reply_is_labelled_in_markdown(mind, told, tmp_path):
    with mind.record.write() as db:
        db.execute("UPDATE replies SET finish = 'cancelled' WHERE memory_id = ?", [told.id])
    mind.export(path := tmp_path / "chat.md", told.chat_id)
    assert path.read_text().count("Stopped before the end") == 1
    assert "739-146.\n\n*Stopped before the end.*" in path.read_text()
