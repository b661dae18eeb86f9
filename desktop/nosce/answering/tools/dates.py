"""The calendar: days of the week, dates so many days away, and the days between two dates."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.numerals import counted, in_digits
from nosce.answering.tools.request import Request
from nosce.text.dates import DATE, MONTHS, WEEKDAY, WEEKDAYS, read

# Before this, English-speaking countries kept the Julian calendar.
_FIRST_YEAR = 1753

_DATE = rf"(?:(?:the )?{DATE}(?:(?<=[a-z])\.)?|today|now|tomorrow|yesterday)"
_START = rf"(?:an? )?(?P<start>{_DATE}|{WEEKDAY})"
_SPAN = r"(?P<count>[0-9]{1,7}|a) (?P<unit>day|week)s?"
_WAY = r"(?P<way>after|from|before|prior to)"
_WHICH = r"(?:on )?(?:what|which)(?:'?s| is| was| will| would)?(?: be)?(?: the)?"
_ASK = (
    rf"(?:{_WHICH}|the|when)(?: (?P<asked>day of the week|weekday|day|date))?"
    r"(?: (?:is|was|will|would|comes|falls|does|did))?(?: it| the date| the day)?(?: be)?"
)
_GIVEN = rf"(?:if )?(?:today is|today's|it is|it's) {_START}(?: today)?[,.]? {_ASK}"
_AWAY = rf"(?:in |after )?{_SPAN}(?:'? time| from (?:now|today)| later| (?P<way>ago))?"
_SHIFTS = (
    rf"(?:{_ASK} )?{_SPAN} {_WAY} {_START}",
    rf"{_GIVEN} {_AWAY}",
    rf"{_ASK} {_AWAY}",
    rf"(?P<way>add|subtract) {_SPAN} (?:to|from) {_START}"
    rf"(?:[.,]? {_WHICH} date (?:do you get|is (?:it|that)))?",
    rf"(?:{_ASK} )?{_START} (?P<way>\+|plus|-|minus) {_SPAN}",
)
_BACK = ("before", "prior to", "ago", "subtract", "-", "minus")
_DAYS = r"(?:how many|(?:what(?:'?s| is) )?(?:the )?number of|count the) days"
_THERE = r"(?: (?:are|is|were)(?: there| it)?| there are| (?:are )?left| have passed| has it been)?"
_SPANS = (
    rf"{_DAYS}{_THERE} (?:between|from) (?P<start>{_DATE}) (?:and|to|until) (?P<end>{_DATE})",
    rf"{_DAYS}{_THERE} (?:until|till|to) (?P<end>{_DATE})",
    rf"{_DAYS}{_THERE} since (?P<start>{_DATE})",
)
_FALLS = (
    rf"{_WHICH} (?:day of the week|weekday|day) (?:is|was|will|does|did)(?: it)?(?: be)?(?: on)? "
    rf"(?P<start>{_DATE})(?: (?:be|fall|land))?(?: on)?",
)

_Terms = dict[str, str | None]


def _date(text: str, today: date, year: int | None = None) -> date:
    """Raises ValueError if there is no such date, or the text could mean two."""
    if relative := re.fullmatch("(yesterday)|(today|now)|(tomorrow)", text):
        return today + timedelta((relative.lastindex or 0) - 2)
    written, *other = read(text.removeprefix("the ").removesuffix("."))
    if other:
        raise ValueError("Either number could be the month.")
    year = (year or today.year) if written.year is None else written.year
    found = date(year, written.month, written.day)
    if found.year < _FIRST_YEAR:
        raise ValueError("The calendar is in doubt.")
    return found


def _yearless(text: str) -> bool:
    return bool(re.search("[0-9]", text)) and not re.search("[0-9]{4}", text)


def _written(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"


def _call(skill: str, size: int, lead: str, result: str) -> ToolCall:
    return ToolCall("calendar", ((skill, size),), result, f"{lead} {result}")


def _shift(terms: _Terms, today: date) -> ToolCall | None:
    if not terms.get("start") and not terms["asked"]:
        return None
    count = int((terms["count"] or "").replace("a", "1"))
    days = count * (7 if terms["unit"] == "week" else 1)
    step = -days if terms["way"] in _BACK else days
    lead = f"{counted(count, terms['unit'] or '')} {'before' if step < 0 else 'after'}"
    start, asked = terms.get("start") or "today", terms.get("asked")
    if start.title() in WEEKDAYS:
        weekday = WEEKDAYS[(WEEKDAYS.index(start.title()) + step) % 7]
        lead = f"{lead} {start.title()} is"
        return None if asked == "date" else _call("weekday", days, lead, weekday)
    origin = _date(start, today)
    end = origin + timedelta(step)
    if end.year < _FIRST_YEAR:
        return None
    lead, weekday = f"{lead} {_written(origin)} is", WEEKDAYS[end.weekday()]
    if asked in ("day of the week", "weekday"):
        return _call("weekday", days, f"{lead} {_written(end)}, a", weekday)
    return _call("add-days", days, f"{lead} {weekday},", _written(end))


def _span(terms: _Terms, today: date) -> ToolCall | None:
    first, second = terms.get("start") or "today", terms.get("end") or "today"
    start, end = _date(first, today), _date(second, today)
    # A date with no year is the nearest one that keeps the two in order.
    if _yearless(second):
        end = _date(second, today, start.year)
        end = end if end >= start else _date(second, today, start.year + 1)
    elif _yearless(first):
        start = _date(first, today, end.year)
        start = start if start <= end else _date(first, today, end.year - 1)
    if end < start and len(terms) == 1:
        return None
    start, end = sorted((start, end))
    days = (end - start).days
    lead = f"The number of days from {_written(start)} to {_written(end)} is"
    return _call("add-days", days, lead, str(days))


def _falls(terms: _Terms, today: date) -> ToolCall | None:
    # "What day is July 4?" may be asking for the name of a holiday.
    if _yearless(start := terms["start"] or ""):
        return None
    day = _date(start, today)
    weekday = WEEKDAYS[day.weekday()]
    return _call("weekday", abs((day - today).days), f"{_written(day)} is a", weekday)


_FORMS: tuple[tuple[tuple[str, ...], Callable[[_Terms, date], ToolCall | None]], ...] = (
    (_SHIFTS, _shift),
    (_SPANS, _span),
    (_FALLS, _falls),
)


def answer(request: Request, today: date) -> ToolCall | None:
    text = in_digits(request.text)
    for patterns, solve in _FORMS:
        for pattern in patterns:
            if found := re.fullmatch(pattern, text):
                try:
                    return solve(found.groupdict(), today)
                except (ValueError, OverflowError):
                    return None
    return None
