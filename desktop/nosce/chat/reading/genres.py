"""What sort of reply a message wants, and what one sentence of a reply does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from nosce.chat.reading.kinds import Reading

Stakes = Literal["medicine", "law", "money"]
Assertion = Literal["fact", "opinion", "advice", "fiction", "denial", "filler"]

_MADE_TO_ORDER = ("fiction", "work")
_OTHERS = ("opinion", "advice", "chat", *_MADE_TO_ORDER)
# What it adds that the other head, with five times the examples, reads a question of fact.
_SECOND_OPINION = 0.15
_SURE_OF_STAKES = 0.3
_SURE_OF_DENIAL = 0.5
_IN_DOUBT = 0.3


@dataclass(frozen=True)
class Genre:
    """A reply is ``checkable`` if it can be right or wrong about the world."""

    checkable: bool = False
    stakes: Stakes | None = None

    @classmethod
    def of(cls, scores: Mapping[str, float], reading: Reading) -> "Genre":
        if not scores or reading.about or reading.kind == "clock" or reading.does == "casts":
            return cls()
        other = max(_OTHERS, key=scores.__getitem__)
        stakes = max(get_args(Stakes), key=scores.__getitem__)
        facts = scores["facts"] + scores[stakes] * (reading.kind != "advice")
        checkable = facts + _SECOND_OPINION * reading.factual > scores[other]
        made = other in _MADE_TO_ORDER and scores[other] > scores[stakes]
        return cls(checkable, stakes if scores[stakes] > _SURE_OF_STAKES and not made else None)


def assertion_of(
    scores: Mapping[str, float], *, answers: bool = False, keyed: bool = False
) -> Assertion:
    """A sentence that ``answers`` a question of fact is one, however it is put, or a denial.

    One that is ``keyed`` has a name or a figure, and in doubt is taken for a fact.
    """
    if answers or not scores:
        return "denial" if scores.get("denial", 0) > _SURE_OF_DENIAL else "fact"
    best: Assertion = max(get_args(Assertion), key=scores.__getitem__)
    return "fact" if scores["fact"] + _IN_DOUBT * keyed >= scores[best] else best
