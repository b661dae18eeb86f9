"""Time in words: the period that a message names, how long ago a thing was, and today's date."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from nosce.answering import sentences

# Not the calendar module's, which follow the locale.
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_COUNTS = {"a": 1, "one": 1, "a couple of": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_DAY = "|".join(_DAYS)
_MONTH = "|".join([*_MONTHS, *(month[:3] for month in _MONTHS), "sept"])
_COUNT = rf"\d{{1,3}}|{'|'.join(_COUNTS)}"
_UNIT = "|".join(_UNIT_DAYS)
_PERIOD = re.compile(
    r"\b(?:(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:(?:{_DAY}),? (?:the )?)?(?:(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})"
    rf"|(?P<month_first>{_MONTH})\.? (?P<day_last>\d\d?)(?:st|nd|rd|th)?)(?:,? (?P<year>\d{{4}}))?"
    rf"|(?:in|during|last) (?P<whole_month>{_MONTH})(?: (?P<its_year>\d{{4}}))?"
    r"|(?:in|during) (?P<whole_year>(?:19|20)\d\d)"
    r"|(?P<two_days>day before yesterday)"
    r"|(?P<yesterday>yesterday(?: morning| afternoon| evening)?|last night)"
    r"|(?P<today>today|tonight|this (?:morning|afternoon|evening))"
    rf"|(?P<count>{_COUNT}) (?P<unit>{_UNIT})s? ago"
    rf"|(?:last|past) (?P<span>{_COUNT}|few) (?P<span_unit>{_UNIT})s"
    r"|(?P<weekend>weekend)"
    r"|(?P<which>this|last|past) (?P<whole>week|month|year)"
    rf"|(?P<weekday>{_DAY}))\b"
)
_RELATIVE = re.compile(
    rf"\b(?:(?:today|tonight|tomorrow|yesterday|ago)(?!\))"
    rf"|(?:this|next|last) (?:{_UNIT}|weekend|night|{_DAY})"
    rf"|in (?:{_COUNT}) (?:{_UNIT})s?)\b"
)
_NEARBY_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_NEARBY = re.compile(
    rf"(?<!after )(?<!before )\b(?:{'|'.join(_NEARBY_DAYS)})\b(?!['’])", re.I | re.A
)
_NEEDS_TIME = re.compile(r"\b(?:what time is it|the time(?: now| right now)?\W*$|current time)")
_NEEDS_DATE = re.compile(
    r"\b(?:(?:day|date|month|year|season|week)(?: of the \w+)? (?:is it|it is|is this|are we)"
    r"|(?:today|tomorrow|yesterday)'s date"
    r"|current (?:date|year|month)"
    r"|(?:day|date|when|year|month)\b.*\b(?:today|tomorrow|yesterday|from now|\d \w+ ago|next \w+)"
    r"|(?:is|was) (?:it )?(?:today|tomorrow|yesterday)|is it .* (?:today|yet)"
    rf"|is it (?:{_DAY})"
    r"|how (?:long|many \w+)\b.*\b(?:until|till|since|left in|ago was)|how old (?:am i|is my|will)"
    r"|this year)\b"
    r"|\b(?:the|current) (?:date|year|month)\W*$"
)
_GIVES_DATE = re.compile(rf"\b(?:today|yesterday|tomorrow) (?:is|was|were) (?:{_DAY}|{_MONTH}|\d)")


@dataclass(frozen=True)
class Period:
    """Local days from ``first`` to ``last``, and the message without the words that named them."""

    first: date
    last: date
    rest: str

    @property
    def since(self) -> datetime:
        return datetime.combine(self.first, time()).astimezone()

    @property
    def until(self) -> datetime:
        return datetime.combine(self.last + timedelta(1), time()).astimezone()

    def words(self, today: date) -> str:
        if self.first != self.last:
            return f"between {spell(self.first)} and {spell(self.last)}"
        near = (today - self.first).days in (0, 1)
        return ago(self.first, today) if near else f"on {spell(self.first)}"


def find_period(message: str, today: date) -> Period | None:
    """The past period that a message names. Weeks start on Monday."""
    text = sentences.plain(message)
    if not (match := _PERIOD.search(text)):
        return None
    try:
        period = Period(*_days(match, today), text[: match.start()] + text[match.end() :])
        period.since.timestamp(), period.until.timestamp()
    except (ValueError, OverflowError, OSError):  # 31 February, or a year that no clock holds
        return None
    return period


def local_day(moment: str) -> date:
    when = datetime.fromisoformat(moment)
    try:
        return when.astimezone().date()
    except (ValueError, OverflowError, OSError):
        return when.date()


def ago(day: date, today: date) -> str:
    days = (today - day).days
    if days < 0:
        return f"on {spell(day)}"
    if days < 2:
        return "yesterday" if days else "today"
    unit = next(unit for unit in reversed(_UNIT_DAYS) if days >= 2 * _UNIT_DAYS[unit])
    return f"{round(days / _UNIT_DAYS[unit])} {unit}s ago"


def spell(day: date) -> str:
    return f"{_DAYS[day.weekday()].title()}, {day.day} {_MONTHS[day.month - 1].title()} {day.year}"


def is_relative(text: str) -> bool:
    """Whether it has a word such as "tomorrow", whose meaning depends on when it was said."""
    return bool(_RELATIVE.search(sentences.plain(text)))


def anchored(text: str, moment: str, today: date) -> str:
    """A text from an earlier day, with dates in place of "today", "tomorrow" and "yesterday"."""
    said = local_day(moment)
    if said >= today or said == date.min:
        return text

    def dated(match: re.Match[str]) -> str:
        day = said + timedelta(_NEARBY_DAYS[match[0].lower()])
        return f"on {spell(day)} ({ago(day, today)})"

    return _NEARBY.sub(dated, text)


def present(message: str, now: datetime) -> str | None:
    """The date or the time as a sentence, if the message needs it."""
    asked = sentences.plain(" ".join(filter(sentences.asks, sentences.split(message))))
    today = now.date()
    if _NEEDS_TIME.search(asked):
        zone = f" (UTC{now:%z})" if " in " in asked else ""
        return f"The user's clock shows {now:%H:%M}{zone}. Today is {spell(today)}."
    if not _NEEDS_DATE.search(asked) or _GIVES_DATE.search(sentences.plain(message)):
        return None
    told = [f"Today is {spell(today)}."]
    if "tomorrow" in asked:
        told.append(f"Tomorrow is {spell(today + timedelta(1))}.")
    if "yesterday" in asked:
        told.append(f"Yesterday was {spell(today - timedelta(1))}.")
    return " ".join(told)


def _days(match: re.Match[str], today: date) -> tuple[date, date]:
    if match["whole_month"]:
        month = _month_number(match["whole_month"])
        return _whole_month(int(match["its_year"] or today.year - (month > today.month)), month)
    if match["whole_year"]:
        return _whole("year", date(int(match["whole_year"]), 1, 1))
    if match["span"]:
        return today - timedelta(_count(match["span"]) * _UNIT_DAYS[match["span_unit"]]), today
    if match["unit"]:
        back = _count(match["count"]) * _UNIT_DAYS[match["unit"]]
        return _whole(match["unit"], today - timedelta(back))
    if match["weekend"]:
        saturday = today - timedelta((today.weekday() - 5) % 7)
        return saturday, saturday + timedelta(1)
    if match["which"] == "past":
        return today - timedelta(_UNIT_DAYS[match["whole"]]), today
    if match["which"]:
        first, _ = _whole(match["whole"], today)
        this = match["which"] == "this"
        return (first, today) if this else _whole(match["whole"], first - timedelta(1))
    day = _one_day(match, today)
    return day, day


def _one_day(match: re.Match[str], today: date) -> date:
    if match["iso"]:
        return date.fromisoformat(match["iso"])
    if match["weekday"]:
        return today - timedelta((today.weekday() - _DAYS.index(match["weekday"])) % 7 or 7)
    if name := match["month"] or match["month_first"]:
        month, day = _month_number(name), int(match["day"] or match["day_last"])
        year = int(match["year"] or today.year - ((month, day) > (today.month, today.day)))
        return date(year, month, day)
    return today - timedelta(2 if match["two_days"] else 1 if match["yesterday"] else 0)


def _whole(unit: str, day: date) -> tuple[date, date]:
    """The calendar week, month or year that holds a day."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    if unit == "month":
        return _whole_month(day.year, day.month)
    return (date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "year" else (day, day)


def _whole_month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])


def _month_number(name: str) -> int:
    return [month[:3] for month in _MONTHS].index(name[:3]) + 1


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS.get(word, 4)
