"""The commands for subjects, thought, the constitution and unattended runs."""

import json

import pytest

from nosce.cli import run
from nosce.record import Turns
from support.subjects import BEES, guesser, wrote
from support.wiki import serving


@pytest.fixture
def nosce(capsys, monkeypatch, open_mind, engine):
    monkeypatch.setattr("nosce.mind.Mind", lambda model: open_mind())
    monkeypatch.setattr("psutil.sensors_battery", lambda: None)
    engine.reply = guesser()

    def nosce(*arguments):
        status = run([*map(str, arguments), "--json"], open_window=None)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return nosce


def test_a_topic_has_the_fields_of_any_iteration_and_its_quotes(nosce, tmp_path):
    (tmp_path / "a.md").write_text(BEES)
    with serving() as wiki:
        sources = ("--documents", tmp_path / "a.md", "--wiki", wiki.address)
        status, [line], _ = nosce("inquire", "--subject", "topic:bees", *sources, "--steps", 1)
    assert status == 0
    assert {"iteration", "hypothesis", "origin", "prediction", "trials"} <= line.keys()
    assert (
        line["trials"][0]["reply"] == line["belief"]["quotes"][0]["text"] == "Bees have six legs."
    )
    assert nosce("beliefs", "--subject", "topic:bees")[1] == [line["belief"]]
    assert set(nosce("topics")[1][0]["documents"]) == {"a.md", "Bee"}


def test_asking_for_the_user_counts_for_that_run_only(nosce, mind):
    wrote(mind, "I live in Oslo.")
    status, [line], messages = nosce("inquire", "--subject", "user", "--steps", 5)
    assert (status, "this run only" in messages) == (0, True)
    assert nosce("settings", "know_user")[1] == [{"name": "know_user", "value": False}]
    assert nosce("user", "confirm", line["belief"]["id"])[1][0]["grade"] == "told"
    assert [entry.text for entry in mind.profile.entries()] == ["I live in Oslo."]
    nosce("user", "remove", line["belief"]["id"])
    assert nosce("user", "list")[1] == mind.profile.entries() == []


def test_think_prints_each_thought_and_whether_it_was_stored(nosce):
    _, lines, _ = nosce("think", "--steps", 7)
    assert [line["stored"] for line in lines] == [True] * 6 + [False]
    assert lines[0]["text"] == lines[6]["text"]


def test_the_constitution_is_edited_rewritten_and_restored(nosce):
    nosce("inquire", "--hypothesis", "I can add two 3-digit numbers")
    nosce("constitution", "edit", "I am curious.")
    [proposed] = nosce("constitution", "propose")[1]
    assert [line[0] for line in proposed["diff"]] == [" ", "+"]
    assert nosce("constitution", "accept")[1][0]["text"] == proposed["text"]
    nosce("constitution", "restore", 1)
    authors = [version["author"] for version in nosce("constitution", "history")[1]]
    assert authors == ["nosce", "user", "model", "user"]


def test_cron_leaves_a_running_loop_alone_and_away_sums_up(nosce, mind, home):
    with Turns(home, "in the window").loop_lease():
        for options, wanted in ((["--unattended"], 0), ([], 1)):
            status, lines, messages = nosce("inquire", "--steps", 1, *options)
            assert (status, lines, "in the window" in messages) == (wanted, [], True)
    assert len(nosce("inquire", "--steps", 2, "--duty", 0.9)[1]) == 2
    assert [nosce("away")[1][0]["iterations"] for _ in range(2)] == [2, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("inquire", "--subject", ""), "not a subject"),
        (("inquire", "--wiki", "x"), "need a topic"),
        (("inquire", "--duty", "50"), "0.05 to 1"),
        (("inquire", "--thought", "1"), "not a thought"),
        (("settings", "duty_cycle", "lots"), "duty_cycle"),
        (("constitution", "show", "9"), "no version 9"),
        (("constitution", "accept"), "No rewrite"),
        (("user", "correct", "1", "I do"), "no belief"),
    ],
)
def test_a_failure_names_its_cause(nosce, arguments, cause):
    status, lines, messages = nosce(*arguments)
    assert (status, lines, cause in messages) == (1, [], True)
