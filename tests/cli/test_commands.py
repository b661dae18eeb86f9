"""The command line, as a script sees it."""

import json
import subprocess
import sys

import pytest

from nosce.chat import Conversation, Reply
from nosce.cli import run
from nosce.progress import Progress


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
        (("ask", "Hi", "--attach", "absent.pdf"), "absent.pdf"),
        (("ask", "Hi", "--preset", "poet"), "no preset called"),
        (("ask", "Hi", "--preset", "poet", "--instructions", ""), "either --instructions"),
        (("ask", "--batch", "absent.txt", "--instructions", "x" * 4001), "too long"),
        (("settings", "instructions", "x" * 4001), "too long"),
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


def test_presets_are_saved_listed_overwritten_and_removed(nosce):
    nosce("presets", "save", "poet", "Rhyme.")
    status, _, messages = nosce("presets", "save", "poet", "Scan.")
    assert (status, "add --replace" in messages) == (1, True)
    assert nosce("presets", "list")[1] == [{"name": "poet", "text": "Rhyme."}]
    nosce("presets", "save", "poet", "Scan.", "--replace")
    assert nosce("presets", "remove", "poet")[1] == [{"name": "poet", "text": "Scan."}]
    assert nosce("presets", "list")[1] == []


def test_a_named_chat_keeps_its_instructions(nosce, mind):
    nosce("presets", "save", "poet", "Rhyme.")
    for options, kept in [
        (("--preset", "poet"), "Rhyme."),
        ((), "Rhyme."),
        (("--instructions", "Shout.", "--private"), "Rhyme."),
        (("--instructions", "Shout.", "--plain"), "Rhyme."),
        (("--instructions", ""), ""),
    ]:
        assert nosce("ask", "Hello", "--chat", "work", *options)[0] == 0
        assert mind.chats.named("work").instructions == kept


def test_instructions_reach_the_prompt_of_each_batch_line_and_no_later_one(nosce, tmp_path):
    (tmp_path / "lines").write_text("Hello\nBye\n")
    nosce("settings", "instructions", "Use metres.")
    replies = nosce("ask", "--batch", tmp_path / "lines", "--instructions", "Rhyme.")[1]
    replies += nosce("ask", "Hello again")[1]
    assert ["Rhyme." in reply["prompt"] for reply in replies] == [True, True, False]
    assert all("Use metres." in reply["prompt"] for reply in replies)


@pytest.mark.parametrize("options", [(), ("--chat", "flat"), ("--chat", "flat", "--private")])
def test_every_line_of_a_batch_reads_the_attached_files_once(nosce, engine, tmp_path, options):
    files = {"lease.txt": "The rent is £940.", "rules.html": "<p>No ferrets.</p>"}
    for name, text in (files | {"lines": "What is the rent?\nAre pets allowed?"}).items():
        (tmp_path / name).write_text(text, "cp1252")
    attach = [part for name in files for part in ("--attach", tmp_path / name)]
    _, replies, _ = nosce("ask", "--batch", tmp_path / "lines", *attach, *options)
    assert ["all of rules.html" in reply["notice"] for reply in replies] == [True, True]
    prompt = "".join(message.content for message in engine.requests[-1].messages)
    assert (prompt.count("£940"), prompt.count("No ferrets."), "<p>" in prompt) == (1, 1, False)


def test_ask_shows_the_wait_and_the_aids(nosce, monkeypatch, capsys, tmp_path):
    heard = []

    def answer(_, asking):
        heard.append([turn.text for turn in asking.history.messages])
        asking.listener.on_progress(Progress("Embedding memories", 2, 2))
        asking.listener.on_progress(Progress("Learning to read messages", 1, 2))
        aids = ("retry", "retry", "opening")
        return Reply("So.\n\nNo.", "", "stop", "m", about="self", aids=aids, preface="So.\n\n")

    monkeypatch.setattr(Conversation, "answer", answer)
    (tmp_path / "lines").write_text("Are you human?\nSure?\n")
    _, [reply, _], said = nosce("ask", "--batch", tmp_path / "lines", "--chat", "x", "--private")
    assert (reply["about"], reply["aids"]) == ("self", ["retry", "retry", "opening"])
    assert "Learning to read messages: 50%" in said
    assert "Embedding" not in said
    assert heard[1] == ["Are you human?", "No."]
    run(["ask", "Are you human?"], open_window=None)
    said = capsys.readouterr().err
    assert (said.count("asked again"), said.count("dictated")) == (1, 1)


def test_claims_are_printed_checked_and_marked(nosce, engine):
    engine.reply = lambda _: "It was signed in 1814. It ended the Crimean War."
    _, [reply], _ = nosce("ask", "Tell me about the Treaty of Ghent.")
    said = [reply["reply"][claim["start"] : claim["end"]] for claim in reply["claims"]]
    assert said == [claim["text"] for claim in reply["claims"]]
    assert said == ["It was signed in 1814.", "It ended the Crimean War."]
    engine.reply = lambda _: " Boer War."
    _, [check], _ = nosce("check", reply["id"], 2)
    assert (check["agreed"], check["others"]) == (0, ["Boer War"])
    assert nosce("mark", reply["id"], "wrong", "--claim", 2)[1][0]["marked"] is False
    status, _, message = nosce("check", reply["id"], 3)
    assert (status, "no such claim" in message) == (1, True)
