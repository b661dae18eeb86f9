"""Numbers in digits or in English words: the patterns that find them, and their values."""

import re

from nosce.text.words import fold

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {
    word: 20 + 10 * position for position, word in enumerate(_TENS)
}

SCALE = rf"(?:{'|'.join(SCALES)})\b"
_TO_99 = rf"(?>(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b)"
# The look-aheads keep "two hundred and three hundred" as two numbers.
_TO_999 = rf"(?>(?:{_TO_99}|a)[- ]hundred\b(?: (?:and )?{_TO_99}(?! hundred))?|{_TO_99})"
IN_WORDS = (
    rf"\b(?:(?:{_TO_999}|a) {SCALE}(?:,? {_TO_999} {SCALE})*"
    rf"(?:,? (?:and )?{_TO_999}(?! {SCALE}))?|{_TO_999})"
)
_NUMERAL = rf"\d+(?:[.,]\d+)*|{IN_WORDS}"


def numbers(text: str) -> list[str]:
    """The numerals as written, folded. A lone "one" is left out: it is as often a pronoun."""
    return [found for found in re.findall(_NUMERAL, fold(text)) if found != "one"]


def value_of(words: str) -> int | None:
    """Of a match of ``IN_WORDS``. None if its scales do not fall, as in a list of numbers."""
    total = group = 0
    previous = None
    for word in re.findall(r"\w+", words.casefold()):
        if word == "hundred":
            group = (group or 1) * 100
        elif scale := SCALES.get(word):
            if previous and scale >= previous:
                return None
            total, group, previous = total + (group or 1) * scale, 0, scale
        else:
            group += _VALUES.get(word, 0)
    return total + group
