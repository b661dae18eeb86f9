"""Markdown and Messages JSONL, and the two commands."""

import json

import pytest

from nosce.cli import run
from nosce.errors import NosceError
from support import exports
from support.exports import bare, lines


def test_markdown_has_the_chat_as_it_now_stands(here):
    turns = [("user", "Show me"), ("assistant", "```py\nx = "), ("user", "Private"), ("user", "Go")]
    here.read(lines(exports.claude("a", turns) | {"name": "<b> *Two*\nlines"}))
    here.memories.forget(here.messages()[2].id)
    path = here.export("chat.MD", here.messages()[0].chat_id)
    assert path.read_text("utf-8") == (
        "# \\<b\\> \\*Two\\* lines\n\n"
        "## You · 2023-11-14 22:13\n\nShow me\n\n"
        "## Claude · 2023-11-14 22:13\n\n```py\nx =\n```\n\n"
        "## You · 2023-11-14 22:13\n\nGo\n"
    )
    with pytest.raises(NosceError, match="no chat with the id '99'"):
        here.export("chat.md", "99")


def test_plain_chats_go_to_another_home_and_do_not_double_in_this(here, there):
    here.read(lines(exports.chatgpt("a"), exports.messages("b"), bare("Hi", "a\u2028b")))
    path = here.export(plain=True)
    assert len(path.read_text("utf-8").splitlines()) == 3
    assert there.read(path).messages == here.exported.messages == 6
    said = [[(m.role, m.text, m.time) for m in home.messages()] for home in (here, there)]
    assert said[0] == said[1]
    here.memories.edit(here.messages()[0].id, "Reworded since")
    assert here.read(path).known == 3


def test_the_commands(capsys, monkeypatch, open_mind, tmp_path):
    monkeypatch.setattr("nosce.mind.Mind", lambda model: open_mind())

    def nosce(*arguments):
        status = run([*map(str, arguments), "--json"], open_window=None)
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else err

    def waiting():
        return open_mind().record.value("SELECT count(*) FROM passages_to_embed")

    path = tmp_path / "chats.jsonl"
    path.write_text(lines(exports.messages("a")) + "oops\n", "utf-8")
    done = nosce("import", path, "--no-index")
    assert (done["chats"], done["messages"], done["skipped"]) == (1, 2, 1)
    assert done["problems"][0].startswith("chats.jsonl, line 2")
    assert waiting()
    assert nosce("import", path)["messages"] == 0
    assert not waiting()
    open_mind().chats.create("work")
    assert nosce("export", tmp_path / "all.zip")["chats"] == 2
    assert nosce("export", tmp_path / "plain.jsonl", "--plain")["chats"] == 1
    for chat in ("1", "chat A"):
        assert nosce("export", tmp_path / "one.md", "--chat", chat)["messages"] == 2
    assert "no messages" in nosce("export", tmp_path / "one.md", "--chat", "work")
    assert "No chat has" in nosce("export", tmp_path / "one.md", "--chat", "play")
    assert "no chats in" in nosce("import", tmp_path / "one.md")
