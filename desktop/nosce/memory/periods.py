"""The stretches of time that a query points to, as the ranker was trained to take them."""

import contextlib
import itertools
from collections.abc import Iterator
from datetime import date, timedelta

from nosce.text import dates
from nosce.text.times import midnight

Period = tuple[float, float]
"""From and until, in Unix seconds."""

# People mean these loosely. How many days ago each begins and ends.
_LOOSE = {"this week": (6, 0), "last week": (13, 1), "last month": (60, 1)}
_YEARS_BACK = 10
_MOST = 20


def periods(text: str, now: float) -> list[Period]:
    """In local time. A date with no year stands for that date in each of the last ten."""
    today = date.fromtimestamp(now)
    named = list(dates.periods(text, today))
    if any(period.form in ("date", "month") for period in named):
        named = [period for period in named if period.form != "year"]
    days = (each for period in named for each in _days(period, today))
    found = (
        (midnight(first).timestamp(), midnight(last + timedelta(1)).timestamp())
        for first, last in itertools.islice(days, _MOST)
    )
    return list(dict.fromkeys(found))


def _days(period: dates.Period, today: date) -> Iterator[tuple[date, date]]:
    if period.yearless:
        unit = "month" if period.form == "month" else "day"
        for year in range(today.year, today.year - _YEARS_BACK, -1):
            with contextlib.suppress(ValueError):  # 29 February
                yield dates.whole(unit, period.first.replace(year=year))
    elif period.form in ("day", "relative") and period.text.startswith(
        (" of", " before"), period.end
    ):
        return  # "The last week of May" is not last week.
    elif period.form != "relative":
        yield period.first, period.last
    elif back := _LOOSE.get(period.text[period.start : period.end]):
        yield today - timedelta(back[0]), today - timedelta(back[1])
