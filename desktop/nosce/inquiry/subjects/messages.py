"""The user's own messages, in the order of their writing."""

import json
from collections.abc import Iterable

from nosce.inquiry.subjects.quotes import Quote
from nosce.memory import Memory
from nosce.memory.types import memory_from
from nosce.record import Record, row_id

_OWN = """
    SELECT m.* FROM memories m LEFT JOIN chats c ON c.id = chat_id
    WHERE {kind} = 'message' AND NOT forgotten AND role = 'user' AND speaker IS NULL
    AND coalesce(recallable, 1)
"""
_BY_TIME = _OWN.format(kind="forgotten = 0 AND kind")
_BY_ID = _OWN.format(kind="+kind")
_MARK = "(SELECT moment, id FROM memories WHERE id = :id)"
_NEWEST = "ORDER BY moment DESC, m.id DESC LIMIT :count"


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

    def among(self, ids: Iterable[str], after: str | None) -> list[Memory]:
        """With ``after``, only those later than that one."""
        later = f"AND (moment, m.id) > {_MARK}" if after else ""
        listed = "m.id IN (SELECT value FROM json_each(:ids))"
        sql = f"{_BY_ID} {later} AND {listed} ORDER BY moment, m.id"
        return self._read(sql, id=row_id(after or ""), ids=json.dumps([*map(row_id, ids)]))

    def next_in_chat(self, quote: Quote) -> str | None:
        """The id of the message that follows the quoted one."""
        sql = f"{_BY_ID} AND chat_id = :chat AND m.id > :id ORDER BY m.id LIMIT 1"
        found = self._read(sql, id=row_id(quote.memory_id), chat=quote.chat_id)
        return found[0].id if found else None

    def _read(self, sql: str, **arguments: object) -> list[Memory]:
        return [memory_from(row) for row in self._record.all(sql, arguments)]
