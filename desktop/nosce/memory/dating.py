"""Keeps memories in the order in which they were made, when the computer's clock has been wrong.

``time`` stays as the clock gave it. Only ``moment`` moves, which is what orders and dates them.
"""

import time
from datetime import UTC, datetime

from nosce.record import Record

_DAY = 86_400
# A clock that is behind this is the one that is wrong.
_BEFORE_NOSCE = datetime(2025, 1, 1, tzinfo=UTC).timestamp()
_OWN_AFTER = "FROM memories WHERE forgotten IN (0, 1) AND moment > ? AND source_id IS NULL"


def next_moment(record: Record, now: float) -> float:
    """For a memory that is made now: never before an earlier one of this home's."""
    bring_back_from_the_future(record, now)
    return float(record.value(f"SELECT max(moment) {_OWN_AFTER}", [now]) or now)


def bring_back_from_the_future(record: Record, now: float | None = None) -> None:
    """Date what was stored while the clock was ahead as the last memory before it.

    That is a stretch of use which is further off than it is long. One that starts about now says
    that the clock has gone back instead.
    """
    now = time.time() if now is None else now
    [(first, last)] = record.all(f"SELECT min(moment), max(moment) {_OWN_AFTER}", [now + _DAY])
    if first is None or now < _BEFORE_NOSCE or first - now < last - first:
        return
    latest, moved = 0.0, []
    for number, moment in record.all("SELECT id, moment FROM memories ORDER BY id"):
        if moment <= now:
            latest = max(latest, moment)
        elif now + _DAY < moment <= last + _DAY:
            moved.append((latest or now, number))
    record.write_in_turns(("UPDATE memories SET moment = ? WHERE id = ?", each) for each in moved)
