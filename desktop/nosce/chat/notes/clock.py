"""Time in words: a period, how long ago a thing was, and today's date."""

import re
from datetime import date, datetime, timedelta

from nosce.text.dates import MONTHS, UNIT_DAYS, WEEKDAYS, Period
from nosce.text.times import local

_NEARBY_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_NEARBY = re.compile(
    rf"(?<!after )(?<!before )\b(?:{'|'.join(_NEARBY_DAYS)})\b(?!['’])", re.I | re.A
)


def during(period: Period, today: date) -> str:
    if period.first != period.last:
        return f"between {spell(period.first)} and {spell(period.last)}"
    near = (today - period.first).days in (0, 1)
    return ago(period.first, today) if near else f"on {spell(period.first)}"


def local_day(moment: str) -> date:
    when = datetime.fromisoformat(moment)
    try:
        return local(when).date()
    except (ValueError, OverflowError):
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
    return f"{WEEKDAYS[day.weekday()]}, {short(day)}"


def short(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def dated(moment: str, today: date) -> str:
    day = local_day(moment)
    return ago(day, today) if (today - day).days in (0, 1) else f"on {short(day)}"


def anchored(text: str, moment: str, today: date) -> str:
    """A text from an earlier day, with dates in place of "today", "tomorrow" and "yesterday"."""
    said = local_day(moment)
    if said >= today or said == date.min:
        return text

    def exact(match: re.Match[str]) -> str:
        day = said + timedelta(_NEARBY_DAYS[match[0].lower()])
        return f"on {spell(day)} ({ago(day, today)})"

    return _NEARBY.sub(exact, text)


def present(message: str, now: datetime) -> str:
    """The date and the time. A nearby day only if it is named, or a small model gives that."""
    named = {_NEARBY_DAYS[word.lower()] for word in _NEARBY.findall(message)}
    days = {-1: "Yesterday was", 1: "Tomorrow is"}
    others = (f" {days[n]} {spell(now.date() + timedelta(n))}." for n in days if n in named)
    return f"The time is {now:%H:%M} (UTC{now:%z}). Today is {spell(now.date())}.{''.join(others)}"
