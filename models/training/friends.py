"""Two named people who catch up over many dated chats."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from nosce.text import words
from training.worlds import PHRASES, PURSUITS, Entry, World, fill, parts

_TALK = PHRASES["talk"]
_DAYS_AGO = {
    "yesterday": 1,
    "last night": 1,
    "this morning": 0,
    "two days ago": 2,
    "a few days ago": 3,
    "on Tuesday": 4,
    "last Saturday": 5,
    "last weekend": 4,
    "last week": 7,
    "a couple of weeks ago": 14,
    "last month": 30,
    "recently": 6,
}


@dataclass(frozen=True)
class _Person:
    name: str
    his: str
    pursuits: list[str]


def friends(rng: random.Random, pursuits: list[str], chats: int) -> World:
    """A world whose talk is drawn from the named ``pursuits``."""
    return _Friendship(rng, pursuits).run(chats)


class _Friendship:
    def __init__(self, rng: random.Random, pursuits: list[str]) -> None:
        self._rng = rng
        self._world = World()
        self._people = [
            _Person(name, his, rng.sample(pursuits, 8))
            for his in [rng.choice(["her", "his"]) for _ in range(2)]
            for name in [rng.choice(PHRASES["names"][his])]
        ]
        if self._people[0].name == self._people[1].name:
            self._people[1] = _Person("Robin", "her", self._people[1].pursuits)
        self._now = datetime(rng.randint(2019, 2025), rng.randint(1, 12), 1, 12)
        self._chat = 0
        self._told: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self._detailed: set[tuple[str, str]] = set()
        self._relatives = rng.sample(PHRASES["names"]["others"], 6)
        self._relations = rng.sample(PHRASES["chains"]["relations"], 6)
        self._introduced: list[tuple[_Person, str, str, int]] = []

    def run(self, chats: int) -> World:
        rng = self._rng
        for self._chat in range(chats):
            self._now += timedelta(days=rng.randint(2, 20), minutes=rng.randint(-90, 90))
            teller, friend = rng.sample(self._people, 2)
            opening = _TALK["hello"]
            if rng.random() < 0.4:
                self._say(friend, opening, self._maybe(0.6, _TALK["turn"]))
                opening = _TALK["hello_back"]
            for _ in range(rng.randint(2, 3)):
                musing = self._episode(teller, friend, opening)
                if rng.random() < 0.7:
                    teller, friend = friend, teller
                    # News often comes in passing, on the back of a reply about something else.
                    opening = " ".join([_TALK["react"], rng.choice([musing, _TALK["cheer"], ""])])
                else:
                    self._say(friend, self._maybe(0.4, musing), _TALK["cheer"], _TALK["more"])
                    opening = rng.choice([_TALK["thanks"], _TALK["filler"]])
            self._chain(teller, friend)
            self._say(teller, self._maybe(0.5, _TALK["filler"]), _TALK["bye"])
            self._say(friend, self._maybe(0.5, _TALK["cheer"]), _TALK["bye"])
        self._ask_across_chats()
        return self._world

    def _episode(self, teller: _Person, friend: _Person, opening: str) -> str:
        """News, the friend's questions, their answers and idle talk. Returns a line of the last."""
        rng = self._rng
        name = rng.choice(teller.pursuits)
        pursuit, told = PURSUITS[name], self._told[teller.name, name]
        musing = str(pursuit["musings"]) + "{.|!}"
        if fresh := [thing for thing in pursuit["things"] if thing not in told]:
            thing, when = rng.choice(fresh), rng.choice(list(_DAYS_AGO))
            details = rng.sample(pursuit["details"], 2)
            volunteered = details.pop() if rng.random() < 0.55 else None
            told[thing] = self._say(
                teller,
                opening,
                f"{_TALK['lead']} {pursuit['tell']}{{.|!}}",
                parts(volunteered)[1] + "." if volunteered else "",
                self._maybe(0.6, _TALK["feeling"]),
                self._maybe(0.35, musing),
                self._maybe(0.3, _TALK["turn"]),
                x=thing,
                when=when,
            )
            self._ask_of_news(teller, name, thing, when)
            if volunteered:
                self._ask_of_detail(teller, thing, volunteered, told[thing])
            for detail in details[: rng.randint(1, 2)]:
                self._detail(teller, friend, name, thing, detail)
            if rng.random() < 0.2:
                sort = rng.choice(["advice", "opinion"])
                said = self._say(friend, _TALK["react"], _TALK[sort], _TALK["cheer"], x=thing)
                self._ask(teller, _TALK[f"ask_{sort}"], sort, said, x=thing)
                self._say(teller, _TALK["thanks"], _TALK["filler"])
        else:
            self._say(teller, opening, musing)
        for _ in range(rng.randint(0, 2)):
            again = self._maybe(0.25, _TALK["again"])
            self._say(friend, _TALK["react"], self._maybe(0.6, musing), _TALK["cheer"])
            idle = _TALK["thanks"], again, self._maybe(0.6, musing), _TALK["filler"]
            self._say(teller, *idle, x=rng.choice(list(told)))
        return musing

    def _detail(self, teller: _Person, friend: _Person, name: str, thing: str, line: str) -> None:
        rng = self._rng
        prompt, answer, _ = parts(line)
        musing = PURSUITS[name]["musings"] + "."
        echo = rng.choice([_TALK["echo"], musing, _TALK["cheer"], ""])
        asked = self._say(friend, _TALK["react"], echo, prompt, x=thing)
        said = self._say(
            teller,
            _TALK["thanks"],
            self._maybe(0.55, _TALK["restate"]),
            answer + "{.|!}",
            self._maybe(0.6, musing),
            self._maybe(0.6, _TALK["feeling"]),
            self._maybe(0.15, _TALK["turn"]),
            x=thing,
        )
        # The answer may make sense only with its question, or with the news.
        also = rng.choices([[], [asked], [self._told[teller.name, name][thing]]], [8, 1, 1])[0]
        self._ask_of_detail(teller, thing, line, said, *also)

    def _ask_of_detail(self, teller: _Person, thing: str, line: str, *evidence: int) -> None:
        rng = self._rng
        text = fill(rng, parts(line)[2], x=thing, N=teller.name, his=teller.his)
        # Asked twice with no word of which time is meant, a question would have two answers.
        if thing not in text and (teller.name, line) in self._detailed:
            text += self._dated(self._now, "{, as told on <d>| according to the chat of <d>}")
        self._detailed.add((teller.name, line))
        self._world.ask(text, "detail", *evidence)
        # People also ask with a few of the words that they remember from the answer.
        said = words.content_words(self._world.entries[evidence[0]].text)
        remembered = [word for word in said if word in words.content_words(parts(line)[1])]
        if len(remembered) > 1 and rng.random() < 0.35:
            start = rng.randrange(len(remembered) - 1)
            phrase = " ".join(remembered[start : start + rng.randint(1, 2)])
            self._ask(teller, _TALK["ask_by_words"], "quoted", evidence[0], w=phrase, x=thing)

    def _ask_of_news(self, teller: _Person, name: str, thing: str, when: str) -> None:
        rng, pursuit = self._rng, PURSUITS[name]
        told = self._told[teller.name, name]
        said, day = told[thing], self._now - timedelta(days=_DAYS_AGO[when])
        if rng.random() < 0.6:
            lead = "{When did|When did|When did|In which month did|How long ago did} <N> "
            self._ask(teller, lead + pursuit["did"], "when", said, x=thing)
        if rng.random() < 0.35:
            date = rng.choice([self._dated(day, " on <d>"), f" in {day:%B %Y}", f" in {day:%B}"])
            self._ask(teller, pursuit["what"] + date, "dated", said)
        elif rng.random() < 0.08:
            vague = "{What news did <N> share|What was <N> up to|What happened to <N>}"
            self._ask(teller, vague + self._dated(day, " {on|around} <d>"), "dated", said)
        elif rng.random() < 0.3:
            self._ask(teller, "Did <N> " + pursuit["did"], "fact", said, x=thing)

    def _chain(self, teller: _Person, friend: _Person) -> None:
        rng, chains = self._rng, PHRASES["chains"]
        if self._introduced and rng.random() < 0.4:
            person, other, relation, first = self._introduced.pop(0)
            fact, question = parts(rng.choice(chains["facts"]))
            second = self._say(person, _TALK["lead"], fact + ".", _TALK["feeling"], P=other)
            self._ask(
                person, question, "chain", first, second, r=relation, whose=f"{person.name}'s"
            )
        elif self._relatives and rng.random() < 0.4:
            other, relation = self._relatives.pop(), self._relations.pop()
            first = self._say(teller, _TALK["lead"], chains["introduce"] + ".", P=other, r=relation)
            self._introduced.append((teller, other, relation, first))
            self._say(friend, _TALK["react"], "{Say hello from me.|Good people are rare.}")

    def _ask_across_chats(self) -> None:
        firsts: dict[str, dict[str, int]] = defaultdict(dict)
        for person in self._people:
            for name in person.pursuits:
                if said := list(self._told[person.name, name].values()):
                    for _ in range(1 + (len(said) > 1)):
                        self._ask(person, PURSUITS[name]["gather"], "gather", *said)
                    if self._rng.random() < 0.5:
                        self._ask(person, PURSUITS[name]["infer"], "infer", *said[:2])
                    if name in _TALK["hobbies"]:
                        firsts[person.name][name] = said[0]
            if hobbies := firsts[person.name]:
                self._ask(person, _TALK["ask_hobbies"], "gather", *hobbies.values())
        one, other = (firsts[person.name] for person in self._people)
        if shared := [turns[name] for name in one if name in other for turns in (one, other)]:
            self._ask(self._people[0], _TALK["ask_shared"], "gather", *shared)

    def _say(self, person: _Person, *templates: str, **slots: str) -> int:
        text = fill(self._rng, " ".join(templates), M=self._other(person).name, **slots)
        return self._world.add(Entry(text, self._now, "message", self._chat, "user", person.name))

    def _ask(self, person: _Person, template: str, sort: str, *evidence: int, **slots: str) -> None:
        names = {"N": person.name, "M": self._other(person).name, "his": person.his}
        self._world.ask(fill(self._rng, template, **names, **slots), sort, *evidence)

    def _other(self, person: _Person) -> _Person:
        return self._people[person is self._people[0]]

    def _maybe(self, chance: float, template: str) -> str:
        return template if self._rng.random() < chance else ""

    def _dated(self, day: datetime, template: str) -> str:
        forms = [f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}", f"{day:%Y-%m-%d}"]
        return fill(self._rng, "X" + template, d=self._rng.choice(forms))[1:]
