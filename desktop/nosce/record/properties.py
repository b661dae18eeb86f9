"""Single values that belong to the record, so that every process on a home agrees on them."""

from nosce.record.database import Record


def get_property(record: Record, name: str) -> str | None:
    value: str | None = record.value("SELECT value FROM properties WHERE name = ?", [name])
    return value


def set_property(record: Record, name: str, value: str) -> None:
    with record.write() as db:
        db.execute("REPLACE INTO properties VALUES (?, ?)", [name, value])
