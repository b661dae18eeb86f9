"""One message's view of memory, with all that must stay out of its prompt left out."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Unpack

from nosce.chat.profile import Retractions
from nosce.chat.reading import Reader, Reading, in_a_scene
from nosce.memory import Hit, Memories, Memory, Recall
from nosce.memory.filters import Filters
from nosce.memory.types import is_users
from nosce.text.dates import find_period

# The model's thoughts are no evidence, and what it knows of itself has a look-up of its own.
_KINDS = ("message", "fact", "document", "summary")
# Replies and questions are passed over afterwards, so more are fetched than a prompt takes.
_HITS = 40
_MAX_CHARACTERS = 4_000


def clipped(text: str) -> str:
    """A long text's two ends, where people say who they are and what they ask."""
    half = _MAX_CHARACTERS // 2
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


class Lookup:
    """``in_view`` is the part of this chat that the prompt already holds."""

    def __init__(
        self,
        message: str,
        reading: Reading,
        in_view: Sequence[Memory],
        recall: Recall,
        memories: Memories,
        *,
        exclude: Collection[str] = (),
        wait: bool = True,
    ) -> None:
        self.message = clipped(message.strip())
        self.reading, self.reader = reading, Reader.at_hand(recall)
        self.in_view = in_view
        self.memories = memories
        self.now = datetime.now().astimezone()
        self.today = self.now.date()
        self.period = find_period(self.message, self.today)
        self._recall, self._wait = recall, wait
        self._found: dict[str, list[Hit]] = {}
        withheld = Retractions(memories.record, memories).withheld()
        self._exclude = {*exclude, *withheld, *(memory.id for memory in in_view)}

    @property
    def searched(self) -> bool:
        return bool(self._found)

    def search(self, query: str) -> list[Hit]:
        if query not in self._found:
            self._found[query] = self._recall.search(
                query, _HITS, kinds=_KINDS, exclude=self._exclude, wait=self._wait
            )
        return self._found[query]

    def browse(self, limit: int, **filters: Unpack[Filters]) -> list[Memory]:
        return self._allowed(self.memories.browse(limit=limit, **filters))

    def neighbour(self, memory: Memory, step: int) -> Memory | None:
        """The next message in the same chat, or with a ``step`` of -1 the one before."""
        if memory.kind != "message" or memory.chat_id is None:
            return None
        ids = self.memories.ids(kinds=["message"], chat_id=memory.chat_id, oldest_first=True)
        position = ids.index(memory.id) + step if memory.id in ids else -1
        found = self.memories.many(ids[position : position + 1]) if position >= 0 else []
        return next(iter(self._allowed(found)), None)

    def looks_back(self, memory: Memory) -> bool:
        """Whether it asked about past chats, or is the reply that retold them."""
        return memory.id in self._about_the_past

    def is_played(self, memory: Memory) -> bool:
        """Whether the user said it in a role-play."""
        return is_users(memory) and in_a_scene(memory, self.memories, self.reader)

    def _allowed(self, memories: Iterable[Memory]) -> list[Memory]:
        return [m for m in memories if m.id not in self._exclude and m.chat_id not in self._closed]

    @cached_property
    def _about_the_past(self) -> set[str]:
        sql = "SELECT question_id, memory_id FROM replies WHERE about = 'past'"
        return {str(id) for row in self.memories.record.all(sql) for id in row}

    @cached_property
    def _closed(self) -> set[str]:
        """The chats that are kept out of recall, which a listing would still show."""
        rows = self.memories.record.all("SELECT id FROM chats WHERE NOT recallable")
        return {str(row[0]) for row in rows}
