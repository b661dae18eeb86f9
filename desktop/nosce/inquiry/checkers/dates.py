"""The checkers for dates and days of the week."""

import datetime
import re
from collections.abc import Iterator

from nosce.inquiry.checkers.answers import Checker, Mentioned, option_finder
from nosce.inquiry.checkers.numerals import Mention

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_SHORT_MONTHS = [month[:3].casefold() for month in MONTHS]
_MONTH = rf"(?:{'|'.join((*MONTHS, *_SHORT_MONTHS, 'sept'))})\b"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    rf"(?ai)\b(?:(?:({_MONTH}) (?:the )?{_DAY}|{_DAY} (?:of )?({_MONTH}))(?:,? (\d{{4}}))?"
    r"|(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d?)[-/](\d\d?)[-/](\d{4}))\b"
)


def _dates(text: str) -> Iterator[Mention]:
    """Each date as "month-day-year". The year may be empty."""
    for found in _DATE.finditer(text):
        if found[6]:
            year, month, day = found[6], int(found[7]), int(found[8])
        elif found[11]:
            # The questions write dates month first, so a reply is read that way where it can be.
            year, month, day = found[11], int(found[9]), int(found[10])
            month, day = (day, month) if month > 12 else (month, day)
        else:
            month = _SHORT_MONTHS.index((found[1] or found[4])[:3].casefold()) + 1
            year, day = found[5] or "", int(found[2] or found[3])
        yield Mention(found.start(), found.end(), f"{month}-{day}-{year}")


def weekday_answer(expected: str, *, question: str) -> Checker:
    """A checker for a day of the week, in full or shortened."""
    shortened = {day[:length].casefold(): day for day in WEEKDAYS for length in (3, 4, 5)}
    return Mentioned(option_finder(WEEKDAYS, shortened), expected.casefold().__eq__, question)


def date_answer(expected: datetime.date, *, question: str) -> Checker:
    """A checker for a date, whose year may be left out."""
    day = f"{expected.month}-{expected.day}-"
    return Mentioned(_dates, {day, f"{day}{expected.year}"}.__contains__, question)
