"""Reading numbers as people write them, and writing exact ones back."""

import re
from decimal import Decimal, localcontext
from fractions import Fraction

from nosce.text.numbers import IN_WORDS, SCALE, SCALES, value_of

NUMBER = r"(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)"
"""A pattern for an unsigned number. A leading zero marks a code or a date, not a quantity."""

_EXACT_PLACES = 30
_ROUNDED_PLACES = 6

_GROUPED = re.compile(r"(?<![0-9.])(?<![0-9],)[1-9][0-9]{0,2}(?:,[0-9]{3})+(?!,?[0-9])")
_SCALED = re.compile(rf"(?<![0-9.])({NUMBER}) ({SCALE})")


def _from_words(found: re.Match[str]) -> str:
    value = value_of(found[0])
    return found[0] if value is None else str(value)


def in_digits(text: str) -> str:
    """The text in lower case, with "1,250", "2 million" and "sixty-four" in plain digits."""
    text = _GROUPED.sub(lambda found: found[0].replace(",", ""), text.lower())
    text = _SCALED.sub(
        lambda found: exactly(Fraction(found[1]) * SCALES[found[2]]) or found[0], text
    )
    return re.sub(IN_WORDS, _from_words, text)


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
