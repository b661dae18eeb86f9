"""The checkers for dates and days of the week."""

import datetime
from collections.abc import Iterator

from nosce.inquiry.checkers.answers import Checker, Mentioned, option_finder
from nosce.inquiry.checkers.numerals import Mention
from nosce.text import dates
from nosce.text.dates import WEEKDAYS


def _dates(text: str) -> Iterator[Mention]:
    """Each date as "month-day-year". The year may be empty."""
    for found in dates.find(text):
        # The questions write dates month first, so a reply is read that way where it can be.
        year, month, day = dates.read(found[0])[0]
        yield Mention(*found.span(), f"{month}-{day}-{'' if year is None else year}")


def weekday_answer(expected: str, *, question: str) -> Checker:
    """A checker for a day of the week, in full or shortened."""
    shortened = {day[:length].casefold(): day for day in WEEKDAYS for length in (3, 4, 5)}
    return Mentioned(option_finder(WEEKDAYS, shortened), expected.casefold().__eq__, question)


def date_answer(expected: datetime.date, *, question: str) -> Checker:
    """A checker for a date, whose year may be left out."""
    day = f"{expected.month}-{expected.day}-"
    return Mentioned(_dates, {day, f"{day}{expected.year}"}.__contains__, question)
