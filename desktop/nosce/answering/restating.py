"""Has the model reword what a person said of themselves, and checks that against their words.

The profile and the trials that measure the model at this both come here.
"""

from collections.abc import Sequence

from nosce.engine import Message
from nosce.paths import asset_text
from nosce.text import clauses, sentences, words

TASK = "restate-facts"
RESTATING_TOKENS = 96

_EXAMPLES = (
    (
        "well anyway im a welder in Tartu, been doing it 12 yrs lol",
        "I am a welder in Tartu.\nI have been a welder for 12 yrs.",
    ),
    (
        "omg my niece Zola got a ferret, and btw i can't swim",
        "My niece Zola got a ferret.\nI can't swim.",
    ),
)
_MOST_LINES = 6
_MOST_NEW_WORDS = 1
_LEAST_KEPT = 0.6


def restating(said: str) -> tuple[tuple[Message, ...], str]:
    """The turns that show how, and the request."""
    template = asset_text("resources/prompts/restate.txt")
    shown = (
        (Message("user", template.format(said=example)), Message("assistant", restated))
        for example, restated in _EXAMPLES
    )
    return tuple(turn for pair in shown for turn in pair), template.format(said=said)


def restated(reply: str, said: str) -> list[str]:
    """The reply's sentences if they keep to what was said, and none if they do not."""
    lines = [*dict.fromkeys(line.lstrip("-*• ") for line in sentences.split(reply))]
    return lines if 0 < len(lines) <= _MOST_LINES and _keeps_to(lines, said) else []


def _keeps_to(lines: Sequence[str], said: str) -> bool:
    """No name, number or denial is lost or added, and hardly any other word."""
    whole = " ".join(lines)
    before, after = words.stems(said), words.stems(whole)
    return (
        _exact([said]) <= after
        and _exact(lines) <= before
        and _denials(said) == _denials(whole)
        and len(after - before) <= _MOST_NEW_WORDS
        and len(after & before) >= _LEAST_KEPT * len(before)
        and all(words.stems(line) & before for line in lines)
    )


def _exact(texts: Sequence[str]) -> frozenset[str]:
    """The stems of the numbers, and of the words that are capitalised inside a sentence."""
    found = [
        word[0]
        for text in texts
        for sentence in sentences.split(text)
        for word in words.as_written(sentence)
        if word[0][0].isdigit() or (word.start() and word[0][0].isupper())
    ]
    return words.stems(" ".join(found))


def _denials(text: str) -> int:
    return sum(clause.negated for each in sentences.split(text) for clause in clauses.split(each))
