"""Reads the stretches of time that a query names, in English or as ISO dates."""

import contextlib
import re
from datetime import datetime, timedelta

Period = tuple[float, float]
"""From and until, in Unix seconds."""

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"\b(?P<lead>(?:in|of|during|since|early|late|mid|last|this)[ -])?"
    rf"(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_MONTH})\b\.?"
    rf"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?:of )?(?P<year>{_YEAR})\b)?"
)
_ISO_DATE = re.compile(rf"\b({_YEAR})-(\d\d)-(\d\d)\b")
_WHOLE_YEAR = re.compile(rf"\b(?:in|of|during|spring|summer|autumn|fall|winter) ({_YEAR})\b")
# How many days ago each begins, and how many it lasts.
_RELATIVE = {
    "today": (0, 1),
    "this morning": (0, 1),
    "yesterday": (1, 1),
    "last night": (1, 1),
    "this week": (6, 7),
    "last week": (13, 13),
    "last month": (60, 60),
}
_YEARS_BACK = 10
_MOST = 20


def periods(text: str, now: float) -> list[Period]:
    """In local time. A date with no year stands for that date in each of the last ten."""
    text = text.casefold()
    today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)
    dates = [(int(y), int(m), int(d)) for y, m, d in _ISO_DATE.findall(text)]
    for match in _DATE.finditer(text):
        day = match["before"] or match["after"]
        if day or match["year"] or match["lead"]:  # Alone, "may" and "march" are verbs.
            month = _MONTHS.index(match["month"][:3]) + 1
            recent = range(today.year, today.year - _YEARS_BACK, -1)
            years = [int(match["year"])] if match["year"] else recent
            dates += [(year, month, int(day or 0)) for year in years]
    dates = dates or [(int(year), 0, 0) for year in _WHOLE_YEAR.findall(text)]
    found = []
    for date in dates:
        # No such day; or, on Windows, one before 1970.
        with contextlib.suppress(ValueError, OSError):
            found.append(_period(*date))
    for phrase, (ago, days) in _RELATIVE.items():
        if re.search(rf"\b{phrase}\b(?! of| before)", text):
            start = today - timedelta(days=ago)
            found.append((start.timestamp(), (start + timedelta(days=days)).timestamp()))
    return found[:_MOST]


def _period(year: int, month: int, day: int) -> Period:
    """A day of 0 means the whole month, and a month of 0 the whole year."""
    start = datetime(year, month or 1, day or 1)
    if day:
        end = start + timedelta(days=1)
    elif month:
        end = (start + timedelta(days=31)).replace(day=1)
    else:
        end = start.replace(year=year + 1)
    return start.timestamp(), end.timestamp()
