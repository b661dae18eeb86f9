"""Puts right a stored chat, when another import reads more of it than the first did."""

from datetime import datetime

from nosce.exchange.formats import Message
from nosce.memory import Memories
from nosce.record import Record
from nosce.text.times import local, unix

_REFERENCES = """
    SELECT tables.name, keys."from" FROM sqlite_master AS tables
    JOIN pragma_foreign_key_list(tables.name) AS keys
    WHERE tables.type = 'table' AND keys."table" = 'memories'
"""


def mend(
    record: Record, memories: Memories, chat: int, source: str, id: str, message: Message
) -> bool:
    """Gives a message the text or time that was misread, unless the user has changed it."""
    if not message.formerly:
        return False
    row = record.one(
        "SELECT id, text, moment FROM memories WHERE chat_id = ? AND +source = ?"
        " AND +source_id = ? AND NOT forgotten"
        " AND NOT EXISTS (SELECT 1 FROM revisions WHERE memory_id = memories.id)",
        [chat, source, id],
    )
    text, time = message.formerly
    if row is None or row["text"] != text:
        return False
    if message.text != text:
        memories.edit(str(row["id"]), message.text, keep_history=False)
    elif time is None and message.time and int(unix(message.time)) < row["moment"]:
        _redate(record, chat, row["id"], message.time)
    else:
        return False
    return True


def move_to_end(record: Record, chat: int, source: str, id: str) -> None:
    """A chat is in the order of its rows' numbers, so this one gets a new number."""
    with record.write() as db:
        old = record.value(
            "SELECT id FROM memories WHERE chat_id = ? AND +source = ? AND +source_id = ?",
            [chat, source, id],
        )
        [(new,)] = db.execute(
            "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'memories' RETURNING seq"
        ).fetchall()
        db.execute("PRAGMA defer_foreign_keys = ON")
        for table, column in [("memories", "id"), *record.all(_REFERENCES)]:
            db.execute(f'UPDATE "{table}" SET "{column}" = ? WHERE "{column}" = ?', [new, old])


def _redate(record: Record, chat: int, number: int, time: datetime) -> None:
    time = (time if time.tzinfo else local(time)).replace(microsecond=0)
    with record.write() as db:
        sql = "UPDATE memories SET time = ?, moment = ? WHERE id = ?"
        db.execute(sql, [time.isoformat(), time.timestamp(), number])
        sql = "UPDATE chats SET time = ?1 WHERE id = ?2 AND julianday(time) > julianday(?1)"
        db.execute(sql, [time.isoformat(), chat])
