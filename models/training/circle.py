"""A few brief chats among named people, who tell of themselves and of each other."""

import random
import re
from datetime import datetime, timedelta

from training.worlds import PHRASES, Entry, World, fill, parts

_TALK = PHRASES["talk"]
_FACTS = [line for line in PHRASES["assistant"]["facts"] if "My name is" not in line]
_THIRD_PERSON = (
    (r"^I(?:'m| am)\b", "{} is"),
    (r"^I have\b", "{} has"),
    (r"^I (\w+)", r"{} \1s"),
    (r"\bdo I\b", "does {}"),
    (r"\bam I\b", "is {}"),
    (r"\bI\b", "{}"),
    (r"\b[Mm]y\b", "{}'s"),
)
_SECOND_PERSON = ((r"\bam I\b", "are you"), (r"\bI\b", "you"), (r"\bmy\b", "your"))


def circle(rng: random.Random, chats: int) -> World:
    """The words that match a question best are often the wrong person's, or only ask it."""
    world, now = World(), datetime(rng.randint(2021, 2025), rng.randint(1, 12), 1, 18)
    people = rng.sample(PHRASES["names"]["her"] + PHRASES["names"]["his"], rng.randint(2, 3))
    for chat, line in enumerate(rng.sample(_FACTS, chats)):
        now += timedelta(days=rng.randint(0, 9), minutes=5)
        _chat(rng, world, line, rng.sample(people, 2), chat, now)
    return world


def _chat(
    rng: random.Random, world: World, line: str, pair: list[str], chat: int, now: datetime
) -> None:
    def say(speaker: str, *templates: str) -> int:
        text = fill(rng, " ".join(templates), M=pair[speaker == pair[0]])
        return world.add(Entry(text, now, "message", chat, "user", speaker))

    values, statement, _, question = parts(line)
    told = [fill(rng, statement, v=value) for value in rng.sample(values.split(", "), 2)]
    asked = fill(rng, question)
    if any(_turned(text, _THIRD_PERSON, "") == text for text in (asked, *told)):
        return
    if rng.random() < 0.5:
        opener = _turned(asked, _SECOND_PERSON, "") + "?" if rng.random() < 0.6 else ""
        say(rng.choice(pair), _TALK["hello"], opener)
    for person, other, text in zip(pair, pair[::-1], told, strict=True):
        way, hearsay = rng.random(), _turned(text, _THIRD_PERSON, person)
        if way < 0.25:
            evidence = world.add(Entry(hearsay, now, "fact"))
        else:
            evidence = say(other, hearsay + ".") if way < 0.35 else say(person, text + ".")
            if rng.random() < 0.5:
                say(other, rng.choice([_TALK["cheer"], _TALK["filler"]]))
        world.ask(_turned(asked, _THIRD_PERSON, person), "named", evidence)
    if rng.random() < 0.4:
        say(rng.choice(pair), _TALK["bye"])


def _turned(text: str, rules: tuple[tuple[str, str], ...], name: str) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement.format(name), text)
    return text
