"""What a sentence of the user's means for those before it, and which of them a message needs."""

from collections.abc import Sequence
from typing import Literal

from nosce.chat.reading.reader import Reader
from nosce.chat.reading.senses import MATTERS, Sense
from nosce.chat.reading.statements import clauses_of

Change = Literal["replaces", "repeats", "stands"]

_READ = 800
_SURE = 0.65
# What is taken back is only set aside, and shown, so the likeliest target needs less.
_LIKELIEST_TARGET = 0.3
_WEIGHT_OF_CLOSENESS = 0.5


def changes(earlier: Sequence[str], later: str, reader: Reader) -> list[Change]:
    """In doubt, a sentence stands."""
    return [
        "replaces" if s["replaces"] > _SURE else "repeats" if s["repeats"] > _SURE else "stands"
        for s in reader.relations(earlier, later)
    ]


def withdrawn(earlier: Sequence[str], request: str, reader: Reader) -> list[bool]:
    """Which sentences a request to forget is aimed at."""
    scores = [each["withdraws"] for each in reader.relations(earlier, request)]
    best = max([_LIKELIEST_TARGET, *scores])
    return [score == best or score > _SURE for score in scores]


def bearing(facts: Sequence[str], message: str, reader: Reader) -> list[float]:
    """How far a reply needs each fact: by the matter that it is on, and by its closeness."""
    needs, parts = reader.needs(message), [clauses_of(fact) for fact in facts]
    *read, asked = reader.senses([*(part for each in parts for part in each), message[:_READ]])
    senses = {sense.text: sense for sense in read}

    def score(sense: Sense) -> float:
        needed = sum(max(needs.get(matter, 0), 0) * max(sense[matter], 0) for matter in MATTERS)
        return needed + _WEIGHT_OF_CLOSENESS * float((sense.vector * asked.vector).sum())

    return [max(score(senses[part]) for part in each) for each in parts]
