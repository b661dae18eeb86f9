"""The user's own messages, in the order of their writing."""

from collections.abc import Iterable

from nosce.memory import Memory
from nosce.memory.types import memory_from
from nosce.record import Record, row_id
from nosce.text import words

_OWN = """
    SELECT m.* FROM memories m LEFT JOIN chats c ON c.id = chat_id
    WHERE {kind} = 'message' AND NOT forgotten AND role = 'user' AND speaker IS NULL
    AND coalesce(recallable, 1)
"""
_BY_TIME = _OWN.format(kind="forgotten = 0 AND kind")
_BY_ID = _OWN.format(kind="+kind")
_MARK = "(SELECT moment, id FROM memories WHERE id = :id)"
_NEWEST = "ORDER BY moment DESC, m.id DESC LIMIT :count"
_MOST_MATCHES = 200


class Messages:
    """Never those of a private chat, of one kept out of recall, or of a named speaker."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def newest_id(self) -> int:
        found = self._read(f"{_BY_ID} ORDER BY m.id DESC LIMIT 1")
        return int(found[0].id) if found else 0

    def stored_after(self, id: int) -> Memory | None:
        """By number, so that an import of old chats is read too."""
        found = self._read(f"{_BY_ID} AND m.id > :id ORDER BY m.id LIMIT 1", id=id)
        return found[0] if found else None

    def up_to(self, message: Memory, count: int) -> list[Memory]:
        sql = f"{_BY_TIME} AND (moment, m.id) <= {_MARK} {_NEWEST}"
        return self._read(sql, id=row_id(message.id), count=count)[::-1]

    def after(self, id: str, count: int) -> list[Memory]:
        sql = f"{_BY_TIME} AND (moment, m.id) > {_MARK} ORDER BY moment, m.id LIMIT :count"
        return self._read(sql, id=row_id(id), count=count)

    def mentioning(self, cues: Iterable[str], after: str | None) -> list[Memory]:
        """The newest that have any of the words; with ``after``, only those later than that one."""
        query = " OR ".join(map(words.phrase, cues))
        later = f"AND (moment, m.id) > {_MARK}" if after else ""
        sql = (
            f"{_BY_ID} {later} AND m.id IN (SELECT memory_id FROM passages"
            f" WHERE id IN (SELECT rowid FROM keywords(:query))) {_NEWEST}"
        )
        id = row_id(after or "")
        return self._read(sql, id=id, query=query, count=_MOST_MATCHES)[::-1] if query else []

    def before_in_chat(self, message: Memory) -> Memory | None:
        sql = f"{_BY_ID} AND chat_id = :chat AND m.id < :id ORDER BY m.id DESC LIMIT 1"
        found = self._read(sql, id=row_id(message.id), chat=message.chat_id)
        return found[0] if found else None

    def _read(self, sql: str, **arguments: object) -> list[Memory]:
        return [memory_from(row) for row in self._record.all(sql, arguments)]
