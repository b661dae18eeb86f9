"""Works on a home until it is killed, and prints each thing once Nosce has shown it as saved.

python -m support.victim ACTIVITY HOME TAG MODEL real|scripted [TIMES]
"""

import itertools
import json
import sys
import time
import zipfile
from pathlib import Path

from nosce.mind import Mind
from nosce.record import Record
from support import exports
from support.records import HOMES
from support.scripted import ScriptedEngine

CHATS, TURNS = 60, 12


def tell(kind, *facts):
    print(json.dumps([kind, *facts]), flush=True)


def chat(mind, name):
    def heard(piece):
        tell("piece", piece)
        time.sleep(0.004)

    reply = mind.ask(
        f"Write two lines about harbour number {name}.",
        on_stored=lambda message: tell("asked", message.id, message.text, message.chat_id),
        on_text=heard,
        on_restart=lambda: tell("restart"),
    )
    if reply.id:
        tell("saved", reply.id, reply.text)


def inquiry(mind, _):
    for iteration in mind.inquire(1):
        tell("iteration", iteration.number, iteration.hypothesis, len(iteration.trials))


def importing(mind, name):
    path = mind.home.parent / f"{name}.jsonl"
    turns = [("user", f"Turn {turn} of {name}, in chat {{}}.") for turn in range(TURNS)]
    chats = (
        exports.messages(f"{name}-{n}", [(role, text.format(n)) for role, text in turns])
        for n in range(CHATS)
    )
    path.write_text(exports.lines(*chats), encoding="utf-8")
    tell("importing", str(path))
    mind.import_chats(path)
    tell("imported", str(path))


def edit(mind, name):
    memory = mind.memories.add(f"Note {name}, version 0")
    tell("worded", memory.id, memory.text)
    for version in range(1, 4):
        tell(
            "worded", memory.id, mind.memories.edit(memory.id, f"Note {name}, take {version}").text
        )


def migration(mind, name):
    old = mind.home.parent / f"old-{name}"
    with zipfile.ZipFile(HOMES[0]) as packed:
        packed.extractall(old)
    tell("migrating", str(old))
    Record(old).close()


def backup(mind, _):
    made = mind.backups.take(mind.record)
    for old in mind.backups.all()[1:]:
        old.path.unlink()
    tell("backup", made.name)


def erasing(mind, name):
    for old in mind.backups.all():
        old.path.unlink()
    kept, secret = (mind.memories.add(f"{word} of {name}") for word in ("Keepsake", f"Zq{name}zq"))
    names = [mind.backups.take(mind.record).name for _ in range(3)]
    tell("worded", kept.id, kept.text)

    def erasing(progress):
        tell("erasing", name, kept.text, names, progress.total)

    mind.memories.erase(secret.id, on_progress=erasing)
    tell("erased")


_JOBS = (chat, inquiry, importing, edit, migration, backup, erasing)
ACTIVITIES = {job.__name__: job for job in _JOBS}


def main(activity, home, tag, model, kind, times=None):
    engine = ScriptedEngine()
    engine.reply = lambda _: "Gulls wheel over the grey water, and the boats come in. " * 3
    scripted = {"make_engine": lambda *_: engine} if kind == "scripted" else {}
    with Mind(Path(home), model, wait_for_encoder=False, **scripted) as mind:
        if activity in ("chat", "inquiry"):
            mind.load_model()
        tell("ready")
        for number in itertools.islice(itertools.count(), times and int(times)):
            ACTIVITIES[activity](mind, f"{tag}x{number}")


if __name__ == "__main__":
    main(*sys.argv[1:])
