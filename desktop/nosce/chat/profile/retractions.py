"""What the user has asked in chat to have forgotten, until they confirm that or keep it."""

from collections.abc import Iterable

from nosce.errors import NosceError
from nosce.memory import Memories, Memory
from nosce.memory.repeats import Wording
from nosce.memory.types import is_users
from nosce.record import Record, row_id

_PENDING = """
    SELECT r.* FROM retractions r JOIN memories asking ON asking.id = message_id
    JOIN memories told ON told.id = memory_id WHERE NOT (asking.forgotten OR told.forgotten)
    ORDER BY r.rowid
"""


class Retractions:
    def __init__(self, record: Record, memories: Memories) -> None:
        self._record, self._memories = record, memories

    def add(self, message: Memory, targets: Iterable[tuple[Memory, str]]) -> None:
        """Each target is a memory, and the text that it is to go for."""
        with self._record.write() as db:
            db.executemany(
                "INSERT OR IGNORE INTO retractions SELECT ?, id, ? FROM memories WHERE id = ?",
                [(row_id(message.id), text, row_id(memory.id)) for memory, text in targets],
            )

    def pending(self) -> dict[str, list[str]]:
        """The texts, by the id of their memory."""
        found: dict[str, list[str]] = {}
        for _, memory, text in self._record.all(_PENDING):
            found.setdefault(str(memory), []).append(text)
        return found

    def withheld(self) -> set[str]:
        """The ids of the memories that no prompt recalls meanwhile. A request names its target."""
        return {str(id) for row in self._record.all(_PENDING) for id in row[:2]}

    def asked_by(self, message_id: str) -> list[str]:
        rows = self._record.all(_PENDING)
        return [*dict.fromkeys(row["text"] for row in rows if str(row["message_id"]) == message_id)]

    def reach(self, message_id: str) -> list[Memory]:
        """All that would be forgotten: the targets, the request, and what came of either."""
        return self._memories.reach(*self._with_restatements(message_id))

    def carry_out(self, message_id: str) -> list[Memory]:
        forgotten: list[Memory] = []
        for id in self._with_restatements(message_id):
            if not self._memories.get(id).forgotten:
                forgotten += self._memories.forget(id)
        self._drop(message_id)
        return forgotten

    def keep(self, message_id: str) -> None:
        """Call the request off."""
        self._named(message_id)
        self._drop(message_id)

    def release(self, memory_id: str, text: str) -> None:
        """Call off every request, as far as it concerns this text of a memory."""
        with self._record.write() as db:
            sql = "DELETE FROM retractions WHERE memory_id = ? AND text = ?"
            db.execute(sql, [row_id(memory_id), text])

    def _with_restatements(self, message_id: str) -> list[str]:
        """The request is about a fact, so the user's other tellings of it are offered too."""
        *targets, request = self._named(message_id)
        asked = [Wording(text) for text in self.asked_by(message_id)]
        restating = (
            other.id
            for other in self._memories.alike(targets, self._memories.many(targets))
            if is_users(other) and any(each.is_held_in(Wording(other.text)) for each in asked)
        )
        return [*dict.fromkeys([*targets, *restating, request])]

    def _named(self, message_id: str) -> list[str]:
        rows = self._record.all(_PENDING)
        targets = [str(row["memory_id"]) for row in rows if str(row["message_id"]) == message_id]
        if not targets:
            raise NosceError(f"No request to forget is waiting under the id {message_id!r}.")
        return [*dict.fromkeys(targets), message_id]

    def _drop(self, message_id: str) -> None:
        with self._record.write() as db:
            db.execute("DELETE FROM retractions WHERE message_id = ?", [row_id(message_id)])
