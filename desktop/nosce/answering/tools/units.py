"""The unit converter, for units whose ratio is fixed by definition."""

import re
from fractions import Fraction
from typing import NamedTuple

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.numerals import NUMBER, equation, in_digits, written
from nosce.answering.tools.request import Request

# How hard a conversion is for a model, which is the size of the skill.
_METRIC, _TIME, _IMPERIAL, _MIXED = 1, 2, 3, 4


class _Unit(NamedTuple):
    singular: str
    plural: str
    short: str
    dimension: str
    system: int
    size: Fraction


def _units(dimension: str, system: int, *rows: tuple[str, str, str]) -> list[_Unit]:
    plurals = {"inch": "inches", "foot": "feet"}
    return [
        _Unit(name, plurals.get(name, f"{name}s"), short, dimension, system, Fraction(size))
        for name, short, size in rows
    ]


# Months have no fixed number of days, and a gallon is not the same in every country, so each of
# those converts only within its own family.
_UNITS = (
    *_units("length", _METRIC, ("millimeter", "mm", ".001"), ("centimeter", "cm", ".01")),
    *_units("length", _METRIC, ("meter", "m", "1"), ("kilometer", "km", "1000")),
    *_units("length", _IMPERIAL, ("inch", "", ".0254"), ("foot", "ft", ".3048")),
    *_units("length", _IMPERIAL, ("yard", "yd", ".9144"), ("mile", "mi", "1609.344")),
    *_units("mass", _METRIC, ("milligram", "mg", ".001"), ("gram", "g", "1")),
    *_units("mass", _METRIC, ("kilogram", "kg", "1000")),
    *_units("mass", _IMPERIAL, ("ounce", "oz", "28.349523125"), ("pound", "lb", "453.59237")),
    *_units("volume", _METRIC, ("milliliter", "ml", ".001"), ("liter", "l", "1")),
    *_units("gallons", _IMPERIAL, ("pint", "", "1"), ("quart", "qt", "2"), ("gallon", "gal", "8")),
    *_units("time", _TIME, ("second", "sec", "1"), ("minute", "min", "60"), ("hour", "hr", "3600")),
    *_units("time", _TIME, ("day", "", "86400"), ("week", "", "604800")),
    *_units("months", _TIME, ("month", "", "1"), ("year", "yr", "12")),
)
_NAMED = {
    name: unit
    for unit in _UNITS
    for name in (unit.singular, unit.plural, unit.short, unit.short[1:] and f"{unit.short}s")
    if name
}

_AMOUNT = rf"(?P<amount>{NUMBER}|an?(?= )) ?(?P<source>[a-z]+)"
_FORMS = (
    rf"how many (?P<target>[a-z]+) (?:(?:are |is )?(?:there )?in|is|are|make(?: up)?) {_AMOUNT}",
    rf"(?:(?:convert|what(?:'?s| is| are)|how much is) )?"
    rf"{_AMOUNT} (?:to|in|into) (?P<target>[a-z]+)",
    rf"{_AMOUNT} (?:is|equals) how many (?P<target>[a-z]+)",
)


def answer(request: Request) -> ToolCall | None:
    text = re.sub(r"(?<=met|lit)re", "er", in_digits(request.text))
    found = next(filter(None, (re.fullmatch(form, text) for form in _FORMS)), None)
    if not found:
        return None
    source, target = _NAMED.get(found["source"]), _NAMED.get(found["target"])
    if not source or not target or source is target or source.dimension != target.dimension:
        return None
    amount = "1" if found["amount"].isalpha() else found["amount"]
    number = written(Fraction(amount) * source.size / target.size)
    result = f"{number} {target.singular if number == '1' else target.plural}"
    given = f"{amount} {source.singular if amount == '1' else source.plural}"
    size = source.system if source.system == target.system else _MIXED
    return ToolCall("unit converter", (("convert-units", size),), result, equation(given, result))
