"""Finding the numbers in a text, in digits or in English words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from nosce.text.numbers import IN_WORDS, SCALE, SCALES, value_of

_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)])(?<![\d)] )-|\bnegative |(?:^|(?<=is )|(?<== ))minus )?"
    r"(?:(?<![^\W_x])(?P<digits>(?:\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d+)(?:\.\d+)?)"
    rf"(?!\d|st\b|nd\b|rd\b|th\b)(?: (?P<scale>{SCALE}))?|(?P<words>{IN_WORDS}))",
    re.IGNORECASE,
)
_PRONOUN_BEFORE = re.compile(r"(?i)\b(?:the|this|that|which|each|no|any|by|\w+est) $")
_PRONOUN_AFTER = re.compile(r"(?i) (?:of|by|at a|way|can|could|might|must|another)\b")


class Mention(NamedTuple):
    """A possible answer and its place in a text. Equal answers have equal values."""

    start: int
    end: int
    value: str


def numbers(text: str) -> Iterator[Mention]:
    """Each cardinal number, with its value in plain digits."""
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        if found["digits"]:
            value = Decimal(found["digits"].replace(",", ""))
            if found["scale"]:
                value *= SCALES.get(found["scale"].casefold(), 1)
        elif found[0].casefold() == "one" and (
            _PRONOUN_BEFORE.search(text[:start][-20:]) or _PRONOUN_AFTER.match(text, end)
        ):
            continue
        elif (whole := value_of(found["words"])) is not None:
            value = Decimal(whole)
        else:
            continue
        digits = f"{value:f}"
        if "." in digits:
            digits = digits.rstrip("0").rstrip(".")
        yield Mention(start, end, f"-{digits}" if found["sign"] and value else digits)
