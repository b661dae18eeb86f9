"""Reading numbers as people write them, and writing exact ones back."""

import re
from decimal import Decimal, localcontext
from fractions import Fraction

NUMBER = r"(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)"
"""A pattern for an unsigned number. A leading zero marks a code or a date, not a quantity."""

_EXACT_PLACES = 30
_ROUNDED_PLACES = 6

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {
    word: 20 + 10 * position for position, word in enumerate(_TENS)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_TO_99 = rf"(?>(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b)"
# The look-aheads keep "two hundred and three hundred" as two numbers.
_TO_999 = rf"(?>(?:{_TO_99}|a)[- ]hundred\b(?: (?:and )?{_TO_99}(?! hundred))?|{_TO_99})"
_IN_WORDS = re.compile(
    rf"\b(?:(?:{_TO_999}|a) {_SCALE}(?:,? {_TO_999} {_SCALE})*"
    rf"(?:,? (?:and )?{_TO_999}(?! {_SCALE}))?|{_TO_999})"
)
_GROUPED = re.compile(r"(?<![0-9.])(?<![0-9],)[1-9][0-9]{0,2}(?:,[0-9]{3})+(?!,?[0-9])")
_SCALED = re.compile(rf"(?<![0-9.])({NUMBER}) ({_SCALE})")


def _from_words(found: re.Match[str]) -> str:
    total = group = 0
    previous = None
    for word in re.findall(r"\w+", found[0]):
        if word == "hundred":
            group = (group or 1) * 100
        elif scale := _SCALES.get(word):
            if previous and scale >= previous:
                return found[0]
            total, group, previous = total + (group or 1) * scale, 0, scale
        else:
            group += _VALUES.get(word, 0)
    return str(total + group)


def in_digits(text: str) -> str:
    """The text in lower case, with "1,250", "2 million" and "sixty-four" in plain digits."""
    text = _GROUPED.sub(lambda found: found[0].replace(",", ""), text.lower())
    text = _SCALED.sub(
        lambda found: exactly(Fraction(found[1]) * _SCALES[found[2]]) or found[0], text
    )
    return _IN_WORDS.sub(_from_words, text)


def exactly(value: Fraction) -> str | None:
    """The value in decimals, unless they run on."""
    scaled = abs(value) * 10**_EXACT_PLACES
    if scaled.denominator != 1:
        return None
    whole, part = divmod(scaled.numerator, 10**_EXACT_PLACES)
    return f"{'-' * (value < 0)}{whole}.{part:0{_EXACT_PLACES}}".rstrip("0").rstrip(".")


def rounded(value: Fraction) -> str:
    """Six decimal places, or six significant digits of a value below 1, marked with "≈"."""
    whole = abs(int(value))
    with localcontext() as context:
        context.prec = _ROUNDED_PLACES + (len(str(whole)) if whole else 0)
        return f"≈ {Decimal(value.numerator) / value.denominator:f}"


def written(value: Fraction) -> str:
    return exactly(value) or rounded(value)


def equation(left: str, answer: str) -> str:
    return f"{left} {answer}" if answer.startswith("≈") else f"{left} = {answer}"


def digits(value: Fraction) -> int:
    """How many digits a person would have to work with."""
    shown = exactly(value) or f"{value.numerator}{value.denominator}"
    return len(re.sub(r"\D", "", shown).lstrip("0")) or 1


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
