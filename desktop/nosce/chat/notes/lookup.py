"""One message's view of memory, with all that must stay out of its prompt left out."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Unpack

from nosce.chat.reading import Reader, Reading
from nosce.memory import Hit, Memories, Memory, Recall
from nosce.memory.filters import Filters

# The model's thoughts are no evidence, and what it knows of itself has a look-up of its own.
_KINDS = ("message", "fact", "document", "summary")
# Most hits are turned away afterwards, so many more are fetched than a prompt takes.
_HITS = 24
_MAX_CHARACTERS = 4_000


def is_users(memory: Memory) -> bool:
    """Whether these are the user's own words, and not a named speaker's or a model's."""
    if memory.kind == "fact":
        return memory.source == "user"
    return memory.kind == "message" and memory.role == "user" and not memory.speaker


def is_reply(memory: Memory) -> bool:
    """Whether an assistant wrote it, and not a named person imported in that role."""
    return memory.role == "assistant" and (memory.source == "chat" or not memory.speaker)


def clipped(text: str) -> str:
    """A long text's two ends, where people say who they are and what they ask."""
    half = _MAX_CHARACTERS // 2
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


class Lookup:
    def __init__(
        self,
        message: str,
        reading: Reading,
        in_view: Sequence[Memory],
        recall: Recall,
        memories: Memories,
        exclude: Collection[str],
        wait: bool,
    ) -> None:
        self.message = clipped(message.strip())
        self.reading, self.reader = reading, Reader.at_hand(recall)
        self.in_view = in_view
        self.memories = memories
        self.now = datetime.now().astimezone()
        self.today = self.now.date()
        self._recall, self._wait = recall, wait
        self._exclude = {*exclude, *(memory.id for memory in in_view)}

    def relevant(self, query: str) -> list[Hit]:
        """What passes the relevance gate: the pinned first, and then by score."""
        hits = self._recall.relevant(
            query, _HITS, kinds=_KINDS, exclude=self._exclude, wait=self._wait
        )
        return sorted(hits, key=lambda hit: (not hit.memory.pinned, -hit.score))

    def browse(
        self, limit: int, *, oldest_first: bool = False, **filters: Unpack[Filters]
    ) -> list[Memory]:
        found = self.memories.browse(limit=limit, oldest_first=oldest_first, **filters)
        return self._allowed(found)

    def users_words(self, limit: int, word: str) -> list[Memory]:
        """The user's newest facts and messages with a word in them: up to ``limit`` of each."""
        containing = f"{word} {word}"  # A filter's last word also matches as a prefix.
        facts = self.browse(limit, kinds=["fact"], containing=containing)
        said = self.browse(limit, kinds=["message"], roles=["user"], containing=containing)
        return list(filter(is_users, [*facts, *said]))

    def neighbour(self, memory: Memory, step: int) -> Memory | None:
        """The message so many turns later in the same chat, or earlier if ``step`` is negative."""
        if memory.kind != "message" or memory.chat_id is None:
            return None
        ids = self.memories.ids(kinds=["message"], chat_id=memory.chat_id, oldest_first=True)
        position = ids.index(memory.id) + step if memory.id in ids else -1
        found = self.memories.many(ids[position : position + 1]) if position >= 0 else []
        return next(iter(self._allowed(found)), None)

    def looks_back(self, memory: Memory) -> bool:
        """Whether it is a message that was itself about past chats, when it was answered."""
        return memory.id in self._about_the_past

    def _allowed(self, memories: Iterable[Memory]) -> list[Memory]:
        return [m for m in memories if m.id not in self._exclude and m.chat_id not in self._closed]

    @cached_property
    def _about_the_past(self) -> set[str]:
        rows = self.memories.record.all("SELECT question_id FROM replies WHERE about = 'past'")
        return {str(row[0]) for row in rows}

    @cached_property
    def _closed(self) -> set[str]:
        """The chats that are kept out of recall, which a listing would still show."""
        rows = self.memories.record.all("SELECT id FROM chats WHERE NOT recallable")
        return {str(row[0]) for row in rows}
