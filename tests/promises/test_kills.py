"""Acknowledged means stored, and several processes may write at once."""

import contextlib
import random
import time

import pytest

from nosce.chat import UnfinishedReplies
from support import killing, victim


@pytest.mark.parametrize("activity", victim.ACTIVITIES)
def test_a_kill_loses_nothing_that_was_shown_as_saved(home, small_model, activity):
    rng = random.Random(activity)
    for tag in "ab":
        told = killing.kill_during(
            activity, home, tag, small_model.name, "scripted", rng.uniform(0, 0.4)
        )
        assert len(told) > 1
        killing.check(home, told)


@pytest.mark.parametrize("seconds", [0, 0.004, 0.012, 0.025])
def test_a_kill_while_erasing_from_the_backups_leaves_each_whole(home, small_model, seconds):
    with killing.start("erasing", home, "a", small_model.name) as process:
        told = [["ready"]]
        while told[-1][0] != "erasing" or not told[-1][-1]:
            told += killing.told_by(process.stdout.readline())
        time.sleep(seconds)
        process.kill()
        told += killing.told_by(process.stdout.read())
    killing.check(home, told)


def test_a_killed_reply_is_kept_and_labelled_once(home, small_model, open_mind):
    with killing.start("chat", home, "a", small_model.name) as process:
        lines = [process.stdout.readline() for _ in range(4)]
        process.kill()
    [_, (_, _, _, chat_id), *pieces] = killing.told_by(b"".join(lines))
    left = {path: path.read_bytes() for path in (home / "unfinished").iterdir()}
    open_mind()
    for path, data in left.items():  # As if that start had been killed before it tidied up.
        path.write_bytes(data)
    mind = open_mind()
    [_, reply] = map(mind.chats.reply, mind.chats.messages(chat_id))
    assert reply.finish == "interrupted"
    assert reply.text.startswith("".join(piece for _, piece in pieces))
    assert not any((home / "unfinished").iterdir())


def test_a_reply_that_is_still_being_written_is_left_to_its_writer(mind, engine):
    engine.reply = lambda _: "One two three"
    reply = mind.ask(
        "Count", on_text=lambda _: UnfinishedReplies(mind.chats, mind.memories).recover()
    )
    assert [each.text for each in mind.chats.messages(reply.chat_id)] == ["Count", "One two three"]


def test_erasing_spares_a_reply_that_is_being_written(mind, open_mind):
    question = mind.chats.add_question(None, "Tell me a story", None)
    replies = UnfinishedReplies(mind.chats, mind.memories)
    with contextlib.suppress(SystemExit), replies.tracing(question, "m", "o", ()) as trace:
        trace.add("Once")
        mind.memories.erase(mind.memories.add("Unrelated").id)
        trace.add(" upon a time")
        raise SystemExit
    assert open_mind().chats.messages(question.chat_id)[-1].text == "Once upon a time"


@pytest.mark.parametrize(
    "junk", [b"", b"\xff\x00", b'{"question": 7}\n"Hi"\n', b'{"model": "\xff"}']
)
def test_a_damaged_trace_does_not_stop_a_start(mind, home, open_mind, junk):
    (home / "unfinished").mkdir()
    (home / "unfinished" / f"{'a' * 32}.jsonl").write_bytes(junk)
    (own := home / "unfinished" / "novel.jsonl").write_bytes(junk)
    assert open_mind().chats.all() == []
    assert list((home / "unfinished").iterdir()) == [own]


def test_processes_that_work_at_once_lose_and_double_nothing(home, small_model, open_mind):
    jobs = {"chat": 6, "inquiry": 6, "importing": 2, "edit": 30, "backup": 4}
    processes = [
        killing.start(activity, home, f"{activity}{copy}", small_model.name, "scripted", str(times))
        for activity, times in jobs.items()
        for copy in range(2 if activity in ("chat", "edit") else 1)
    ]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * len(processes)
    for output in outputs:
        killing.check(home, killing.told_by(output))
    mind = open_mind()
    assert mind.journal.count() == 6
    assert mind.memories.count(kinds=["fact"]) == 2 * 30
    assert mind.memories.count(kinds=["message"]) == 2 * 6 * 2 + 2 * victim.CHATS * victim.TURNS
