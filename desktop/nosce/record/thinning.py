"""Which of the daily backups to keep, by a clock that may be wrong."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Protocol, TypeVar

_DAY = timedelta(days=1)
_OLDEST = 512 * _DAY
_LEAP = 14 * _DAY
_MOST = 12


class _Dated(Protocol):
    @property
    def time(self) -> datetime: ...


_B = TypeVar("_B", bound=_Dated)


def surplus(backups: Sequence[_B], now: datetime) -> list[_B]:
    """Those to delete, of a list with the newest first.

    Ages are banded at 1, 2, 4, 8 ... days, and each band keeps its oldest, which will move up to
    the next. Keeping the newest would let none grow old. The three newest stay whatever their age.

    A long break looks just like a clock that has leapt, so neither ages a backup, and nothing goes
    on the day after one. Those from the future are left alone. Only one goes at a time.
    """
    past = [each for each in backups if each.time <= now]
    if 1 < len(past) <= _MOST and past[0].time - past[1].time > _LEAP:
        return []
    bands, age, newer = {}, timedelta(), now
    for each in past:
        gap, newer = newer - each.time, each.time
        # Thinning itself leaves gaps of up to three times the age.
        age += gap if gap <= _LEAP + 3 * age else _DAY
        if age < _OLDEST:
            bands[age.days.bit_length()] = each
    return [each for each in past[3:] if each not in bands.values()][:1]
