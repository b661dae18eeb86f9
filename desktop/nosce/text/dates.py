"""Reads dates, in English or in figures, and the past periods that a message names."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from nosce.text.times import midnight
from nosce.text.words import plain

# Not the calendar module's, which follow the locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}

_SHORT_MONTHS = [month[:3].lower() for month in MONTHS]
_COUNTS = {"a": 1, "one": 1, "a couple of": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_FEW = 4

# Patterns for text in lower case, with no groups. The first four are bare alternatives.
WEEKDAY = "|".join(WEEKDAYS).lower()
MONTH = "|".join([*MONTHS, *_SHORT_MONTHS, "sept"]).lower()
UNIT = "|".join(UNIT_DAYS)
COUNT = rf"[0-9]{{1,3}}|{'|'.join(_COUNTS)}"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?\b"
_ITS_YEAR = r"(?:, ?|-| of | )[0-9]{4}"
DATE = (
    rf"(?:(?:{MONTH})\.? (?:the )?{_DAY}(?:{_ITS_YEAR})?"
    rf"|{_DAY}(?: of |[ -])(?:{MONTH})(?:\.?{_ITS_YEAR})?"
    r"|[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4})\b"
)

_YEAR = r"(?:19|20)[0-9]{2}"
# Alone, "may" and "march" are verbs, so a month needs a year or a word to lead it in.
_PERIOD = (
    rf"\b(?:(?:(?:{WEEKDAY}),? (?:the )?)?(?P<date>{DATE})"
    r"|(?:(?:in|during|last)[ -]|(?P<near_month>of|since|early|late|mid|this)[ -]"
    rf"|(?=[a-z]+\.?,? ?(?:of )?{_YEAR}\b))(?!{DATE})"
    rf"(?P<month>{MONTH})(?:\.?,? ?(?:of )?(?P<its_year>{_YEAR}))?"
    rf"|(?:in|during|(?P<near_year>of|spring|summer|autumn|fall|winter)) (?!{DATE})"
    rf"(?P<year>{_YEAR})"
    r"|(?P<day>(?P<two_days>day before yesterday)"
    r"|(?P<yesterday>yesterday(?: morning| afternoon| evening)?|last night)"
    r"|today|tonight|this (?:morning|afternoon|evening))"
    rf"|(?P<count>{COUNT}) (?P<unit>{UNIT})s? ago"
    rf"|(?:last|past) (?P<span>{COUNT}|few) (?P<span_unit>{UNIT})s"
    r"|(?P<weekend>weekend)"
    r"|(?P<which>this|last|past) (?P<whole>week|month|year)"
    rf"|(?P<weekday>{WEEKDAY}))\b"
)

Form = Literal["date", "month", "year", "day", "relative"]
_FORMS: tuple[Form, ...] = ("date", "month", "year", "day")


class Written(NamedTuple):
    """A date as a text gives it, which may be on no calendar. ``year`` is None if left out."""

    year: int | None
    month: int
    day: int


@dataclass(frozen=True)
class Period:
    """Local days from ``first`` to ``last``, named in ``text`` from ``start`` to ``end``."""

    first: date
    last: date
    text: str
    start: int
    end: int
    form: Form
    """A *day* is such as "yesterday". *Relative* is any other that is counted from today."""
    yearless: bool
    vague: bool
    """The words only point near it: "since June", "summer 2021", or "5/7/2023"."""

    @property
    def rest(self) -> str:
        """The text without the words that named it."""
        return self.text[: self.start] + self.text[self.end :]

    @property
    def since(self) -> datetime:
        return midnight(self.first)

    @property
    def until(self) -> datetime:
        return midnight(self.last + timedelta(1))


def find(text: str) -> Iterator[re.Match[str]]:
    """Each date in a text, in any case."""
    return re.finditer(rf"(?ai)\b{DATE}", text)


def read(text: str) -> list[Written]:
    """What a text that is only a date could mean: two days for "5/7/2023", month first."""
    if not re.fullmatch(f"(?ai){DATE}", text):
        return []
    figures = re.findall("[0-9]+", text)
    first, *rest = map(int, figures)
    if name := re.search(MONTH, text.lower()):
        return [Written(rest[0] if rest else None, _month_number(name[0]), first)]
    second, third = rest
    if len(figures[0]) == 4:
        return [Written(first, second, third)]
    either = dict.fromkeys([Written(third, first, second), Written(third, second, first)])
    return [each for each in either if each.month <= 12] or [Written(third, second, first)]


def periods(text: str, today: date) -> Iterator[Period]:
    """Those that a text names, in order. Each is the latest that fits; weeks start on Monday."""
    text = plain(text)
    for match in re.finditer(_PERIOD, text):
        form: Form = next(filter(match.group, _FORMS), "relative")
        dates = read(match["date"] or "")
        yearless = dates[0].year is None if dates else form == "month" and not match["its_year"]
        vague = len(dates) > 1 or bool(match["near_month"] or match["near_year"])
        for written in dates or (None,):
            # 31 February, or a year that no clock holds.
            with suppress(ValueError, OverflowError):
                days = _days(match, written, today)
                period = Period(*days, text, *match.span(), form, yearless, vague)
                period.since.timestamp(), period.until.timestamp()
                yield period


def find_period(message: str, today: date) -> Period | None:
    """The first period that a message names outright."""
    return next((period for period in periods(message, today) if not period.vague), None)


def whole(unit: str, day: date) -> tuple[date, date]:
    """The first and last days of the calendar week, month or year that holds a day."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    if unit == "month":
        return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return (date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "year" else (day, day)


def _days(match: re.Match[str], written: Written | None, today: date) -> tuple[date, date]:
    if written:
        return whole("day", _latest(written, today))
    if match["month"]:
        year = int(match["its_year"]) if match["its_year"] else None
        return whole("month", _latest(Written(year, _month_number(match["month"]), 1), today))
    if match["year"]:
        return whole("year", date(int(match["year"]), 1, 1))
    if match["span"]:
        return today - timedelta(_count(match["span"]) * UNIT_DAYS[match["span_unit"]]), today
    if match["unit"]:
        back = _count(match["count"]) * UNIT_DAYS[match["unit"]]
        return whole(match["unit"], today - timedelta(back))
    if match["weekend"]:
        saturday = today - timedelta((today.weekday() - 5) % 7)
        return saturday, saturday + timedelta(1)
    if match["which"] == "past":
        return today - timedelta(UNIT_DAYS[match["whole"]]), today
    if match["which"]:
        first, _ = whole(match["whole"], today)
        this = match["which"] == "this"
        return (first, today) if this else whole(match["whole"], first - timedelta(1))
    if match["weekday"]:
        back = (today.weekday() - WEEKDAYS.index(match["weekday"].title())) % 7 or 7
    else:
        back = 2 if match["two_days"] else 1 if match["yesterday"] else 0
    return whole("day", today - timedelta(back))


def _latest(written: Written, today: date) -> date:
    """With no year, the last such day up to today. Raises ValueError if there is none."""
    year, month, day = written
    if year is None:
        year = today.year - ((month, day) > (today.month, today.day))
        while (month, day) == (2, 29) and not calendar.isleap(year):
            year -= 1
    return date(year, month, day)


def _month_number(name: str) -> int:
    return _SHORT_MONTHS.index(name[:3]) + 1


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS.get(word, _FEW)
