"""Finds the beliefs that bear on an ability, and those that weigh most."""

import re
from collections.abc import Sequence
from functools import lru_cache

from nosce.selfmodel import Belief
from nosce.text import words

_SAME = {
    variant: stem
    for stem, variants in {
        "add": "addition additions adding sum sums plus",
        "mult": "product products",
        "reve": "backwards backward",
        "sort": "alphabetise alphabetize alphabetical alphabetically",
        "nation": "country countries",
        "calendar": "date dates weekday weekdays day days",
    }.items()
    for variant in variants.split()
}
_FIELDS = {
    "math": {"add", "subt", "mult", "divi", "arit"},
    "arit": {"add", "subt", "mult", "divi", "arit"},
    "calc": {"add", "subt", "mult", "divi", "arit"},
    "geog": {"capi", "nation"},
    "chem": {"elem"},
    "logi": {"rank", "sequ"},
}
_EMPTY = re.compile(
    r"(?!multiply|alphabet)\w+ly|well|good|bad|able|given|things?|stuff|together|two|doing|name"
    r"|know|give|work|right"
)
_HARD = re.compile(r"\b(?:bigg?(?:er)?|larger?|long|huge|hard|complex|any|all)\b")
_EASY = re.compile(r"\b(?:small|short|simple|basic|easy)\b")
_NUMBERS = {"single": "1", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}


def bearing_on(ability: str, beliefs: Sequence[Belief]) -> list[Belief]:
    """The best first: those that cover the ability, or else those on a task that it names."""
    asked = _stems(ability)
    found = _covering(asked, beliefs) or [b for b in beliefs if _names_task(asked, b)]
    if asked & _FIELDS.keys():
        return weightiest(found)
    return sorted(found, key=lambda b: (not b.settled, len(_held(b) - asked)))


def verdict_on(ability: str, beliefs: Sequence[Belief]) -> tuple[bool, Belief] | None:
    """Whether it has an ability, and the belief that shows it, if the settled ones leave no doubt.

    A belief says nothing of a far wider ability: failing to avoid a letter is not failing to write.
    """
    asked = _stems(ability)
    shown = {
        able: belief
        for belief in _covering(asked, [belief for belief in beliefs if belief.settled])
        if (able := shown_able(belief)) is not None
        and (asked & _FIELDS.keys() or _names_task(asked, belief) or restates(ability, belief))
    }
    if False in shown and _HARD.search(ability):
        return False, shown[False]
    if _EASY.search(ability) or _HARD.search(ability):
        return (True, shown[True]) if True in shown and _EASY.search(ability) else None
    return next(iter(shown.items())) if len(shown) == 1 else None


def restates(text: str, belief: Belief) -> bool:
    """Whether a text has most of the words of a belief's ability."""
    wanted = _stems(belief.hypothesis.ability)
    return 3 * len(_stems(text) & wanted) >= 2 * len(wanted)


def weightiest(beliefs: Sequence[Belief]) -> list[Belief]:
    """Settled before open, the furthest from even odds first, and no task twice before all once."""
    ranked = sorted(beliefs, key=lambda b: (not b.settled, -max(b.tally.low, 1 - b.tally.high)))
    firsts = {_task(belief): belief for belief in reversed(ranked)}
    return sorted(ranked, key=lambda b: (not b.settled, firsts[_task(b)] is not b))


def shown_able(belief: Belief) -> bool | None:
    """Whether trials have settled that it mostly passes, or that it mostly fails."""
    if belief.grade != "measured" or not belief.settled:
        return None
    if belief.facet == "capability":
        return True
    # "Not reliably" leaves room for "I can", unless most trials failed.
    mostly_fails = belief.facet == "limit" and 2 * belief.tally.passes < belief.tally.graded
    return False if mostly_fails else None


def _covering(asked: frozenset[str], beliefs: Sequence[Belief]) -> list[Belief]:
    """Those that hold every stem, or for one that names a field, a part of that field."""
    needs = [_FIELDS.get(stem, {stem}) for stem in asked]
    return [
        belief
        for belief in beliefs
        if needs and belief.hypothesis.grade != "fact" and all(_held(belief) & n for n in needs)
    ]


def _names_task(asked: frozenset[str], belief: Belief) -> bool:
    return bool(name := _stems(_task(belief))) and name <= asked


def _task(belief: Belief) -> str:
    return str(belief.hypothesis.test.get("task", belief.hypothesis.ability))


def _held(belief: Belief) -> frozenset[str]:
    return _stems(f"{belief.hypothesis.ability} {_task(belief)}")


@lru_cache(maxsize=1024)
def _stems(text: str) -> frozenset[str]:
    sized = re.sub(
        r"(\w+)[- ](digit|letter|step)\b(?= \w+s\b| number| word)",
        lambda found: f"{_NUMBERS.get(found[1], found[1])}{found[2]}",
        text.casefold(),
    )
    return frozenset(
        _SAME.get(word) or word.removesuffix("s").removesuffix("ing")[:4]
        for word in words.content_words(sized)
        if not any(vague.fullmatch(word) for vague in (_EMPTY, _HARD, _EASY))
    )
