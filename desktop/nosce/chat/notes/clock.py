"""Time in words: a period, how long ago a thing was, and today's date."""

import re
from datetime import date, datetime, timedelta

from nosce.answering import sentences
from nosce.text.dates import COUNT, MONTHS, UNIT, UNIT_DAYS, WEEKDAYS, Period
from nosce.text.dates import MONTH as _MONTH
from nosce.text.dates import WEEKDAY as _DAY

_RELATIVE = re.compile(
    rf"\b(?:(?:today|tonight|tomorrow|yesterday|ago)(?!\))"
    rf"|(?:this|next|last) (?:{UNIT}|weekend|night|{_DAY})"
    rf"|in (?:{COUNT}) (?:{UNIT})s?)\b"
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


def during(period: Period, today: date) -> str:
    if period.first != period.last:
        return f"between {spell(period.first)} and {spell(period.last)}"
    near = (today - period.first).days in (0, 1)
    return ago(period.first, today) if near else f"on {spell(period.first)}"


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
    unit = next(unit for unit in reversed(UNIT_DAYS) if days >= 2 * UNIT_DAYS[unit])
    return f"{round(days / UNIT_DAYS[unit])} {unit}s ago"


def spell(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]}, {day.day} {MONTHS[day.month - 1]} {day.year}"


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
