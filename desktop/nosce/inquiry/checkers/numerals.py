"""Finding the numbers in a text, in digits or in English words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * position for position, word in enumerate(_TENS.split())
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_UNIT = "|".join(_SMALL.split()[1:10])
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_UNIT}))?|{_SMALL.replace(' ', '|')})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a) hundred\b(?: (?:and )?{_UNDER_100})?|{_UNDER_100})"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_IN_WORDS = (
    rf"(?:{_UNDER_1000}|a) {_SCALE}(?:,? {_UNDER_1000} {_SCALE})*(?:,? (?:and )?{_UNDER_1000})?"
    rf"|{_UNDER_1000}"
)
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)])(?<![\d)] )-|\bnegative |(?:^|(?<=is )|(?<== ))minus )?"
    r"(?:(?<![^\W_x])(?P<digits>(?:\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d+)(?:\.\d+)?)"
    rf"(?!\d|st\b|nd\b|rd\b|th\b)(?: (?P<scale>{_SCALE}))?|\b(?P<words>{_IN_WORDS}))",
    re.IGNORECASE,
)
_PRONOUN_BEFORE = re.compile(r"(?i)\b(?:the|this|that|which|each|no|any|by|\w+est) $")
_PRONOUN_AFTER = re.compile(r"(?i) (?:of|by|at a|way|can|could|might|must|another)\b")


class Mention(NamedTuple):
    """A possible answer and its place in a text. Equal answers have equal values."""

    start: int
    end: int
    value: str


def _from_words(text: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", text.casefold()):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group


def numbers(text: str) -> Iterator[Mention]:
    """Each cardinal number, with its value in plain digits."""
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        if found["digits"]:
            value = Decimal(found["digits"].replace(",", ""))
            if found["scale"]:
                value *= _SCALES.get(found["scale"].casefold(), 1)
        elif found[0].casefold() == "one" and (
            _PRONOUN_BEFORE.search(text[:start][-20:]) or _PRONOUN_AFTER.match(text, end)
        ):
            continue
        else:
            value = Decimal(_from_words(found["words"]))
        digits = f"{value:f}"
        if "." in digits:
            digits = digits.rstrip("0").rstrip(".")
        yield Mention(start, end, f"-{digits}" if found["sign"] and value else digits)
