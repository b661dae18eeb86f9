"""Moments in this computer's time zone. Windows' own functions refuse any before 1970."""

from datetime import UTC, date, datetime, time, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def local(moment: datetime) -> datetime:
    """One with no zone is local already. Where the system knows no offset, it is today's."""
    try:
        return moment.astimezone()
    except OSError:
        zone = datetime.now().astimezone().tzinfo
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def midnight(day: date) -> datetime:
    return local(datetime.combine(day, time()))


def unix(moment: str | datetime) -> float:
    """A text is in ISO 8601."""
    when = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return (when if when.tzinfo else local(when)).timestamp()


def from_unix(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)
