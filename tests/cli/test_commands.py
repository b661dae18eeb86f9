"""The command line, as a script sees it."""

import json
import subprocess
import sys

import pytest

from nosce.cli import run


@pytest.fixture
def nosce(capsys, monkeypatch, open_mind):
    """Runs a command on the scripted model; returns its status, objects and messages."""
    monkeypatch.setattr("nosce.mind.Mind", lambda model: open_mind())

    def nosce(*arguments):
        status = run([*map(str, arguments), "--json"], open_window=None)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return nosce


def in_a_new_process(*arguments):
    command = [sys.executable, "-m", "nosce", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_fact_told_to_one_process_is_used_by_the_next(small_model):
    in_a_new_process("memory", "add", "A blorf is a purple fruit that grows in caves")
    done = in_a_new_process("ask", "Where does a blorf grow?", "--model", small_model.name)
    assert "cave" in done.stdout.lower()


def test_with_no_model_it_says_what_to_type(tmp_path, monkeypatch):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "none"))
    done = in_a_new_process("inquire", "--steps", "1")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.strip().endswith("nosce models add smollm2-360m")


def test_inquire_and_beliefs_print_the_documented_fields(nosce):
    _, [iteration], _ = nosce("inquire", "--steps", 1)
    assert {"iteration", "hypothesis", "origin", "prediction"} <= iteration.keys()
    assert {"prompt", "reply", "passed"} <= iteration["trials"][0].keys()
    _, beliefs, _ = nosce("beliefs")
    assert iteration["belief"] in beliefs
    fields = {"id", "statement", "status", "grade", "facet", "passes", "graded", "low", "high"}
    assert fields <= beliefs[0].keys()


def test_a_memory_is_added_edited_found_forgotten_and_restored(nosce):
    def found():
        return [hit["text"] for hit in nosce("memory", "search", "cat", "-k", 50)[1][0]["hits"]]

    _, [added], _ = nosce("memory", "add", "My cat is Tom")
    assert {"id", "kind", "text", "time", "source_id"} <= added.keys()
    nosce("memory", "edit", added["id"], "My cat is Felix")
    assert found()[0] == "My cat is Felix"
    nosce("memory", "forget", added["id"])
    assert "My cat is Felix" not in found()
    nosce("memory", "restore", added["id"])
    assert "My cat is Felix" in [memory["text"] for memory in nosce("memory", "list")[1]]


def test_a_failing_batch_line_gets_an_error_and_the_rest_are_answered(nosce, tmp_path):
    (tmp_path / "lines").write_text("Hello\r\n\r\n" + "word " * 5000 + "\r\nBye\r\n", "utf-16")
    status, lines, _ = nosce("ask", "--batch", tmp_path / "lines")
    assert status == 1
    assert ["error" in line for line in lines] == [False, True, False]
    assert {"reply", "confidence", "warning", "strategy", "recalled", "prompt"} <= lines[0].keys()


def test_a_named_chat_continues(nosce):
    nosce("ask", "First words", "--chat", "work")
    _, [reply], _ = nosce("ask", "Go on", "--chat", "work")
    assert "<user>First words" in reply["prompt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("memory", "edit", "9x", "text"), "no memory with the id"),
        (("memory", "add", " "), "blank"),
        (("ask",), "either a text or --batch"),
        (("ask", "--batch", "absent.txt"), "absent.txt"),
        (("inquire", "--steps", "0"), "--steps"),
    ],
)
def test_a_failure_names_its_cause_without_a_traceback(nosce, arguments, cause):
    status, lines, messages = nosce(*arguments)
    assert status != 0
    assert lines == []
    assert cause in messages
    assert "Traceback" not in messages


def test_a_reply_cannot_control_the_terminal(nosce, engine, capsys):
    engine.reply = lambda _: "plain \x1b[2Jtext"
    run(["ask", "Hello"], open_window=None)
    assert capsys.readouterr().out == "plain [2Jtext\n"
