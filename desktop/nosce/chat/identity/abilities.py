"""Finds the beliefs that bear on an ability, and those that weigh most."""

import re
from collections.abc import Iterable, Sequence

from nosce.memory import words
from nosce.selfmodel import Belief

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
    r"\w+ly|well|good|bad|able|given|things?|stuff|together|two|doing|name|know|give|work|right"
)
_SIZE = re.compile(r"big|bigger|large|larger|long|huge|small|short|simple|basic|easy|hard|complex")
_NUMBERS = {"single": "1", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}


def bearing_on(ability: str, beliefs: Iterable[Belief]) -> list[Belief]:
    """Those that cover every word of the ability, or a part of the field that it names."""
    asked = _stems(ability)
    fields = [_FIELDS[stem] for stem in asked if stem in _FIELDS]
    asked -= _FIELDS.keys()
    if not (asked or fields):
        return []
    scored = []
    for belief in beliefs:
        held = _stems(_tested(belief))
        if belief.hypothesis.grade != "fact" and asked <= held and all(held & f for f in fields):
            scored.append((len(held - asked), belief))
    if fields:
        return weightiest([belief for _, belief in scored])
    scored.sort(key=lambda pair: (not pair[1].settled, pair[1].grade != "measured", pair[0]))
    return [belief for _, belief in scored]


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
    return False if 2 * belief.tally.passes < belief.tally.graded else None


def verdict_on(ability: str, beliefs: Iterable[Belief]) -> tuple[bool, Belief] | None:
    """Whether it has an ability, if the settled beliefs that bear on that all agree."""
    shown = [(able, b) for b in bearing_on(ability, beliefs) if (able := shown_able(b)) is not None]
    return shown[0] if len({able for able, _ in shown}) == 1 else None


def _task(belief: Belief) -> str:
    return str(belief.hypothesis.test.get("task", belief.id))


def _tested(belief: Belief) -> str:
    return f"{belief.hypothesis.ability} {belief.hypothesis.test.get('task', '')}"


def _stems(text: str) -> set[str]:
    sized = re.sub(
        r"(\w+)[- ](digit|letter|step)\b(?= \w+s\b| number| word)",
        lambda found: f"{_NUMBERS.get(found[1], found[1])}{found[2]}",
        text.casefold(),
    )
    return {
        _SAME.get(word) or word.removesuffix("s").removesuffix("ing")[:4]
        for word in words.content_words(sized)
        if not (_EMPTY.fullmatch(word) or _SIZE.fullmatch(word)) or word in _SAME
    }
