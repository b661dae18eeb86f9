"""Kills ``victim`` at a random moment, and holds the record to what it had been told."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from nosce.mind import Mind
from nosce.record import Backups, Record
from support import victim
from support.records import HOMES, contents
from support.traces import holders

ROOT = Path(__file__).parents[1]


def start(activity, home, tag, model, kind="scripted", *times):
    command = [sys.executable, "-m", "support.victim", activity, home, tag, model, kind, *times]
    path = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
    return subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": path})


def told_by(output):
    return [json.loads(line) for line in output.split(b"\n")[:-1]]


def kill_during(activity, home, tag, model, kind, seconds):
    """What it had been told. The clock starts when it is ready, or with the first of some news."""
    with start(activity, home, tag, model, kind) as process:
        lines = [process.stdout.readline()]
        if kind == "scripted":
            lines.append(process.stdout.readline())
        reader = threading.Thread(target=lines.extend, args=[process.stdout])
        reader.start()
        time.sleep(seconds)
        assert process.poll() is None, "It failed by itself."
        process.kill()
        reader.join()
    return told_by(b"".join(lines))


def check(home, told):
    """Raises on a loss. Returns a count of what was checked, by kind."""
    seen = Counter(kind for kind, *_ in told)
    for backup in Backups(home).all():  # Before a start can mend anything.
        Backups(home).check(backup)
    with Mind(home) as mind:
        assert mind.record.value("PRAGMA quick_check") == "ok"
        assert not mind.record.all("PRAGMA foreign_key_check")
        seen["interrupted"] = _check_chats(mind, told)
        for part in (
            _check_inquiry,
            _check_imports,
            _check_edits,
            _check_migrations,
            _check_erasures,
        ):
            part(mind, told)
        for backup in Backups(home).all():
            mind.backups.check(backup)
    return seen


def _facts(told, kind):
    return [facts for each, *facts in told if each == kind]


def _check_chats(mind, told):
    for id, text, *_ in _facts(told, "asked") + _facts(told, "saved"):
        assert mind.memories.get(id).text == text
    shown, chat_id = {}, None
    for kind, *facts in told:
        if kind in ("asked", "restart"):
            chat_id = facts[2] if facts else chat_id
            shown[chat_id] = ""
        elif kind == "piece":
            shown[chat_id] += facts[0]
    interrupted = 0
    for chat_id, text in shown.items():
        _, *replies = map(mind.chats.reply, mind.chats.messages(chat_id))
        assert len(replies) <= 1
        if text:
            assert replies[0].text.startswith(text)
            assert replies[0].finish == "interrupted" or replies[0].prompt
            interrupted += replies[0].finish == "interrupted"
    return interrupted


def _check_inquiry(mind, told):
    sql = "SELECT number, hypothesis FROM iterations WHERE number IS NOT NULL ORDER BY number"
    hypotheses = dict(map(tuple, mind.record.all(sql)))
    assert list(hypotheses) == list(range(1, len(hypotheses) + 1))
    for number, hypothesis, trials in _facts(told, "iteration"):
        assert hypotheses[number] == hypothesis
        assert trials == mind.record.value(
            "SELECT count(*) FROM trials JOIN iterations AS i ON i.id = iteration_id"
            " WHERE number = ? AND trials.belief_id = i.belief_id",
            [number],
        )
    assert not mind.record.all(
        "SELECT * FROM beliefs WHERE grade = 'measured' AND passes + failures + ungraded + ties"
        " != (SELECT count(*) FROM trials WHERE belief_id = beliefs.id)"
    )
    assert not mind.record.all(
        "SELECT * FROM trials JOIN iterations AS i ON i.id = iteration_id WHERE number IS NULL"
    )


def _check_imports(mind, told):
    def sizes(path):
        sql = (
            "SELECT (SELECT count(*) FROM memories WHERE chat_id = chats.id) FROM chats"
            " WHERE title LIKE 'Chat ' || ? || '-%'"
        )
        return [size for (size,) in mind.record.all(sql, [Path(path).stem])]

    for [path] in _facts(told, "importing"):
        if [path] not in _facts(told, "imported"):
            assert set(sizes(path)) <= {victim.TURNS}
            mind.import_chats(Path(path))
        assert sizes(path) == [victim.TURNS] * victim.CHATS
        Path(path).unlink()


def _check_edits(mind, told):
    wordings = {}
    for id, text in _facts(told, "worded"):
        wordings.setdefault(id, []).append(text)
    for id, texts in wordings.items():
        held = [*(each.text for each in mind.memories.history(id)), mind.memories.get(id).text]
        assert held[: len(texts)] == texts
        assert len(held) <= len(texts) + 1


def _check_erasures(mind, told):
    """One that had begun is finished by the next start, and has cost no backup."""
    if erasures := _facts(told, "erasing"):
        assert holders(mind.home, *{f"{name}zq" for name, *_ in erasures}) == []
        _, kept, names, _ = erasures[-1]
        there = [each for each in mind.backups.all() if each.name in names]
        assert len(there) == len(names) or told[-1][0] != "erasing"
        for backup in there:
            with mind.backups.reading(backup) as db:
                assert db.execute("SELECT 1 FROM memories WHERE text = ?", [kept]).fetchone()


def _check_migrations(mind, told):
    homes = [Path(path) for [path] in _facts(told, "migrating")]
    if homes:
        undisturbed = mind.home.parent / "undisturbed"
        with zipfile.ZipFile(HOMES[0]) as packed:
            packed.extractall(undisturbed)
        with closing(Record(homes[-1])) as killed, closing(Record(undisturbed)) as expected:
            assert contents(killed) == contents(expected)
        [backup] = Backups(homes[-1]).all()
        Backups(homes[-1]).check(backup)
        for home in (*homes, undisturbed):
            shutil.rmtree(home)
