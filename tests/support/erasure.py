"""A user who does things at random, and knows after each what the home may and may not hold.

Each secret is a made-up name or a number, told of a thing of its own. The scripted model repeats
secrets from its prompt, and respells the numbers.
"""

import json
import os
import random
import re
import sqlite3
from collections import Counter
from contextlib import closing

from nosce.mind import Mind
from support.scripted import ScriptedEngine
from support.traces import holders

_THINGS = (
    "parrot canoe tortoise ferret violin scooter hamster tractor goldfish pony kayak cactus "
    "llama donkey rabbit banjo goat sailboat camper gecko bicycle piano robot duck hedgehog "
    "motorbike lizard cello puppy kitten alpaca canary drone snail trumpet sledge beetle lamb "
    "heron yacht "
)
_ASKS = ["What have I told you?", "What do you know about me?", "Suggest a walk.", "Go on."]
_SECRET = re.compile(r"Qu[a-z]{10}\b|\b[1-9]\d{5}\b")
_USERS_FILES = ["backups/notes.txt", "backups/mine.part", "cache/photo.jpg", "index/list.lance"]
_WEIGHTS = {
    "tell": 5, "ask": 5, "add": 2, "bring_in": 2, "edit": 2, "forget": 2, "restore": 2, "erase": 3,
    "delete_chat": 1, "back_up": 2, "restore_backup": 1, "export": 2, "import_export": 2,
}  # fmt: skip


def _spellings(secret):
    """The keyword indexes share a term's first letters with its neighbour's."""
    return [secret, f"{secret[:3]}-{secret[3:]}"] if secret.isdigit() else [secret[3:]]


def _holds(text, secrets):
    return any(form in text for secret in secrets for form in _spellings(secret))


def _state(path):
    """What a user could see in a record or a backup."""
    queries = {
        "memories": "SELECT id, text, forgotten, chat_id, role FROM memories",
        "titles": "SELECT id, coalesce(title, ''), source_id FROM chats",
        "profile": "SELECT id, text, memory_id FROM profile",
        "revisions": "SELECT id, text, memory_id FROM revisions",
    }
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA quick_check").fetchone() == ("ok",)
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
        return {name: {row[0]: row[1:] for row in db.execute(sql)} for name, sql in queries.items()}


def _related(state, secrets):
    """The memories that hold or held one of the secrets, and the replies to those."""
    found = {row[1] for row in state["revisions"].values() if _holds(row[0], secrets)}
    answering = {}
    for id, (text, _, chat, role) in sorted(state["memories"].items()):
        if _holds(text, secrets) or (role == "assistant" and answering.get(chat)):
            found.add(id)
        if role == "user":
            answering[chat] = id in found
    return found


class User:
    def __init__(self, folder, model, encoder, seed):
        self.rng, self.folder, self.home = random.Random(seed), folder, folder / "home"
        self.engine = ScriptedEngine()
        self.engine.reply = self._reply
        self._open = lambda: Mind(
            self.home, model, encoder=encoder, make_engine=lambda *_: self.engine
        )
        self.mind = self._open()
        self.things = iter(self.rng.sample(_THINGS.split(), 40))
        self.kin, self.erased, self.exports, self.done = {}, set(), [], Counter()
        if seed % 2 and os.name != "nt":
            (folder / "elsewhere").mkdir()
            (self.home / "backups").symlink_to(folder / "elsewhere")
        for path in (self.home / name for name in _USERS_FILES):
            path.parent.mkdir(exist_ok=True)
            path.write_text("Mine")

    def run(self, steps):
        try:
            for name in [
                "tell",
                "tell",
                *self.rng.choices([*_WEIGHTS], _WEIGHTS.values(), k=steps),
            ]:
                before = self._states()
                if (outcome := getattr(self, name)()) is not None:
                    self.done[name] += 1
                    self._check(name, before, *outcome)
        finally:
            self.mind.close()
        return self.done

    # Each step returns the secrets and the chat that it may touch, or None if it did nothing.

    def tell(self):
        if text := self._statement():
            self.mind.ask(text, self._chat())
            self.done["profile"] += bool(self.mind.profile.entries())
        return (), None

    def ask(self):
        self.mind.ask(self.rng.choice(_ASKS), self._chat())
        return (), None

    def add(self):
        if text := self._statement():
            self.rng.choice([self.mind.memories.add, self.mind.profile.add])(text)
        return (), None

    def bring_in(self):
        if text := self._statement():
            secret = _SECRET.search(text)[0]
            turns = [
                text,
                "Noted.",
                "And then?",
                f"Try {_spellings(secret)[-1] if secret.isdigit() else secret}.",
            ]
            messages = [
                {"role": ["user", "assistant"][n % 2], "content": t} for n, t in enumerate(turns)
            ]
            path = self.folder / f"{len(self.kin)}.jsonl"
            path.write_text(json.dumps({"title": f"About {secret}", "messages": messages}))
            assert self.mind.import_chats(path).messages == 4
            self.exports.append((path, False))
        return (), None

    def edit(self):
        if (memory := self._told(forgotten=False)) and (text := self._statement()):
            family = self.kin[_SECRET.search(memory.text)[0]]
            family.add(secret := _SECRET.search(text)[0])
            self.kin[secret] = family
            self.mind.memories.edit(memory.id, text)
            return family, None
        return None

    def forget(self):
        if not (memory := self._told(forgotten=False)):
            return None
        secrets = self._secrets(memory)
        self.mind.memories.forget(memory.id)
        for plain in (False, True):
            self.mind.export(path := self.folder / "check.jsonl", plain=plain)
            assert not _holds(path.read_text(), secrets)
        shown = [chat.title for chat in self.mind.chats.all()]
        shown += [each.text for each in (*self.mind.memories.browse(), *self.mind.profile.all())]
        assert not _holds(" ".join(shown), secrets)
        return self._family(secrets), None

    def restore(self):
        if memory := self._told(forgotten=True):
            self.mind.memories.restore(memory.id)
            return self._family(self._secrets(memory)), None
        return None

    def erase(self):
        if not (memory := self._told(forgotten=self.rng.random() < 0.3) or self._told(False)):
            return None
        self.erased |= (secrets := self._secrets(memory))
        self.mind.memories.erase(memory.id)
        return self._family(secrets), None

    def delete_chat(self):
        if not (chats := self.mind.chats.all()):
            return None
        chat = self.rng.choice(chats)
        inside = (
            m
            for f in (False, True)
            for m in self.mind.memories.browse(chat_id=chat.id, forgotten=f)
        )
        secrets = {
            secret for each in inside if each.role == "user" for secret in self._secrets(each)
        }
        self.erased |= secrets
        self.mind.chats.delete(chat.id)
        return self._family(secrets), int(chat.id)

    def back_up(self):
        self.mind.backups.take(self.mind.record)
        return (), None

    def restore_backup(self):
        if not (found := self.mind.backups.all()):
            return None
        self.mind.close()
        backup = self.rng.choice(found)
        self.mind.backups.restore(backup)
        self.mind = self._open()
        assert _state(self.mind.record.path) == _state(backup.path)
        # What a plain export then brings back has lost its links to other chats.
        self.exports = [each for each in self.exports if not each[1]]
        return (), None

    def export(self):
        plain, path = self.rng.random() < 0.5, self.folder / f"export-{self.done['export']}.jsonl"
        if self.mind.export(path, plain=plain, forgotten=not plain).chats:
            self.exports.append((path, plain))
        return (), None

    def import_export(self):
        if not self.exports:
            return None
        path, plain = self.rng.choice(self.exports)
        with self.mind.record.write() as db:  # As for an export from another of the user's homes.
            db.execute("DELETE FROM properties WHERE name LIKE 'export %'")
        report = self.mind.import_chats(path)
        assert not (plain and (report.chats or report.messages))
        return (self.kin if path.name.startswith("export") and not plain else ()), None

    def _check(self, step, before, secrets, chat):
        now = self._states()
        traces = [form for secret in self.erased for form in _spellings(secret)]
        assert not traces or holders(self.home, *traces) == [], step
        assert all((self.home / name).read_text() == "Mine" for name in _USERS_FILES)
        for name, old in before.items():
            if name == "record" and step == "restore_backup":
                continue
            touched = name == "record" or step in ("erase", "delete_chat")
            related = _related(old, secrets) if touched else set()
            # After a restore, the same file may have been imported again under another id.
            origin = chat and before["record"]["titles"][chat][1]
            chats = {id for id, row in old["titles"].items() if origin and row[1] == origin}
            chats |= {chat} - {None}
            related |= {id for id, row in old["memories"].items() if row[2] in chats}
            for table, rows in old.items():
                for id, row in rows.items():
                    owner = {"memories": id, "titles": None}.get(table, row[-1])
                    gone = table == "titles" and (id in chats or not row[0])
                    if not (owner in related or gone or (touched and _holds(row[0], secrets))):
                        assert now[name][table].get(id) == row, (step, name, table, id)

    def _states(self):
        backups = {each.name: _state(each.path) for each in self.mind.backups.all()}
        return {"record": _state(self.mind.record.path), **backups}

    def _statement(self):
        if (thing := next(self.things, None)) is None:
            return None
        if self.rng.random() < 0.5:
            secret = "Qu" + "".join(self.rng.choices("bdfgkmnprtvz", k=10))
            text = f"My {thing} is called {secret}."
        else:
            secret = str(self.rng.randrange(1000, 9999)) + str(self.rng.randrange(11, 99))
            text = f"The number of my {thing} is {secret}."
        self.kin[secret] = {secret}
        return text

    def _reply(self, request):
        seen = sorted(set(_SECRET.findall(" ".join(m.content for m in request.messages))))
        if not seen or self.rng.random() < 0.3:
            return "Very well."
        secret = self.rng.choice(seen)
        return f"Remember {_spellings(secret)[1] if secret.isdigit() else secret}."

    def _chat(self):
        return self.rng.choice([None, *(chat.id for chat in self.mind.chats.all()[:2])])

    def _told(self, forgotten):
        found = self.mind.memories.browse(forgotten=forgotten, oldest_first=True)
        told = [each for each in found if each.role != "assistant" and _SECRET.search(each.text)]
        return self.rng.choice(told) if told else None

    def _secrets(self, memory):
        earlier = (each.text for each in self.mind.memories.history(memory.id))
        return set(_SECRET.findall(" ".join([memory.text, *earlier])))

    def _family(self, secrets):
        return {each for secret in secrets for each in self.kin[secret]}
