"""A user who tells an assistant about their life, corrects it, and asks it things."""

import random
from collections.abc import Callable
from datetime import datetime, timedelta

from nosce.memory import Kind
from training.worlds import PHRASES, PURSUITS, Entry, World, fill, parts

_TABLES = PHRASES["assistant"]
_SYLLABLES = ["zor", "vim", "pla", "kesh", "tob", "nul", "dra", "quo", "fen", "lup", "gri", "sab"]


def assistant(rng: random.Random, share: float) -> World:
    """A world that holds about this ``share`` of what the tables offer. Most homes start tiny."""
    return _Acquaintance(rng).run(share)


class _Acquaintance:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._world = World()
        self._now = datetime(rng.randint(2022, 2025), rng.randint(1, 12), 1, 9)
        self._chat = 0
        self._waiting: list[Callable[[], None]] = []

    def run(self, share: float) -> World:
        rng = self._rng
        offers: list[tuple[Callable[[str], None], list[str]]] = [
            (self._fact, _TABLES["facts"]),
            (self._about_itself, _TABLES["selves"]),
            (self._request, _TABLES["requests"]),
            (self._word, _TABLES["meanings"]),
            (self._document, _TABLES["documents"]),
            (self._news, list(PURSUITS)),
            (self._chain, rng.sample(PHRASES["chains"]["relations"], 3)),
        ]
        steps = [(step, line) for step, lines in offers for line in lines if rng.random() < share]
        if not any(step == self._fact for step, _ in steps):
            steps += [
                (self._fact, line) for line in rng.sample(_TABLES["facts"], rng.randint(1, 2))
            ]
        rng.shuffle(steps)
        for step, line in steps:
            self._pass_time()
            step(line)
            if self._waiting and rng.random() < 0.2:
                self._pass_time()
                self._waiting.pop(0)()
        while self._waiting:
            self._pass_time()
            self._waiting.pop(0)()
        return self._world

    def _fact(self, line: str) -> None:
        rng = self._rng
        values, statement, correction, question = parts(line)
        old, new = rng.sample(values.split(", "), 2)
        asked = fill(rng, question)
        if rng.random() < 0.25:
            self._exchange(fill(rng, question + "?"), fill(rng, _TABLES["guess"]))
        first = self._tell(statement, v=old)
        if rng.random() < 0.25:
            self._exchange(
                fill(rng, question + "?"), fill(rng, "{It is|I believe it's} <v>.", v=old)
            )
        if rng.random() < 0.55:
            # A person may also just state the new value, as if for the first time.
            wording = correction if rng.random() < 0.85 else statement
            self._waiting.append(
                lambda: self._world.ask(asked, "corrected", self._tell(wording, v=new))
            )
        else:
            self._world.ask(asked, "I", first)

    def _about_itself(self, line: str) -> None:
        statement, question, of_user = parts(line)
        held = self._note(statement, "belief" if "right on" in statement else "self")
        self._world.ask(fill(self._rng, question), "you", held)
        if self._rng.random() < 0.6:
            self._exchange(of_user + ".", fill(self._rng, "{I see.|Thanks for sharing that.}"))
        if self._rng.random() < 0.2:
            self._note(f"I wonder about this: {fill(self._rng, question).lower()}?", "thought")

    def _request(self, line: str) -> None:
        request, reply, question = parts(line)
        self._world.ask(fill(self._rng, question), "reply", self._exchange(request, reply) + 1)

    def _word(self, meaning: str) -> None:
        word = "".join(self._rng.sample(_SYLLABLES, 2))
        taught = self._tell(_TABLES["define"], w=word, v=meaning)
        self._world.ask(fill(self._rng, _TABLES["ask_word"], w=word), "word", taught)

    def _document(self, line: str) -> None:
        text, question = parts(line)
        self._world.ask(fill(self._rng, question), "document", self._note(text, "document"))

    def _news(self, name: str) -> None:
        rng, pursuit = self._rng, PURSUITS[name]
        thing = rng.choice(pursuit["things"])
        prompt, answer, question = parts(rng.choice(pursuit["details"]))
        news = fill(rng, pursuit["tell"] + ".", x=thing, when=rng.choice(["today", "last week"]))
        said = self._exchange(news, fill(rng, f"{pursuit['musings']}. {prompt}"))
        detail = self._exchange(fill(rng, answer + "."), fill(rng, pursuit["musings"] + "."))
        if rng.random() < 0.2:
            self._note(f"The user talked about {name}, and mentioned {thing}.", "summary")
        mine = {"N": "I", "his": "my", "x": thing}
        if rng.random() < 0.4:
            self._world.ask(fill(rng, "When did I " + pursuit["did"], **mine), "when", said)
        elif "did <N> " in question or "<N>" not in question:
            self._world.ask(fill(rng, question, **mine).replace("I's", "my"), "detail", detail)

    def _chain(self, relation: str) -> None:
        rng, chains = self._rng, PHRASES["chains"]
        other = PHRASES["names"]["others"][chains["relations"].index(relation)]
        fact, question = parts(rng.choice(chains["facts"]))
        first = self._tell(chains["introduce"], P=other, r=relation, v=other)
        asked = fill(rng, question, r=relation, whose="my")
        self._waiting.append(
            lambda: self._world.ask(asked, "chain", first, self._tell(fact, P=other, v=other))
        )

    def _tell(self, template: str, **slots: str) -> int:
        rng = self._rng
        if rng.random() < 0.35:
            return self._note(fill(rng, template, **slots), "fact", pinned=rng.random() < 0.3)
        text = fill(rng, f"{_TABLES['aside']} {template}. {_TABLES['tail']}", **slots)
        parrot = f"So, {fill(rng, template, **slots)}. Good to know!"
        reply = parrot if rng.random() < 0.3 else fill(rng, _TABLES["acknowledge"], **slots)
        return self._exchange(text, reply)

    def _exchange(self, message: str, reply: str) -> int:
        said = self._world.add(Entry(message, self._now, "message", self._chat, "user"))
        self._now += timedelta(minutes=1)
        self._world.add(Entry(reply, self._now, "message", self._chat, "assistant"))
        return said

    def _note(self, text: str, kind: Kind, *, pinned: bool = False) -> int:
        return self._world.add(Entry(text, self._now, kind, pinned=pinned))

    def _pass_time(self) -> None:
        self._now += timedelta(minutes=2)
        if self._rng.random() < 0.5:
            self._chat += 1
            self._now += timedelta(hours=self._rng.choice([0, 1, 20, 200]))
