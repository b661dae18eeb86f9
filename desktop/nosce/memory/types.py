"""What the memory package hands out."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from nosce.text.times import from_unix

Kind = Literal["message", "fact", "self", "belief", "document", "summary", "thought"]
KINDS: tuple[Kind, ...] = get_args(Kind)

THINKING = "free thought"
STUDYING = "getting to know"
"""The sources of what has no ground but its origins, and so is forgotten with any of them."""
ASSISTANT = "mcp:"
"""With the name that it gave, the source of another assistant's note."""


@dataclass(frozen=True)
class Memory:
    """A text, word for word. ``source_id`` is its id in the place that ``source`` names."""

    id: str
    kind: Kind
    text: str
    time: str
    source: str
    source_id: str | None
    chat_id: str | None
    role: str | None
    speaker: str | None
    pinned: bool
    forgotten: bool


@dataclass(frozen=True)
class Revision:
    """What a memory said until ``time``."""

    text: str
    time: str


@dataclass(frozen=True)
class Hit:
    """A recalled memory, by its best passage. Scores compare only within one look-up.

    ``passage`` is a slice of the memory's text. In a document, ``headings`` are the title and the
    headings above the passage, outermost first.
    """

    memory: Memory
    passage: str
    score: float
    signals: Mapping[str, float]
    headings: tuple[str, ...] = ()

    @property
    def relevance(self) -> float:
        """The chance that a reply to the query needs it, which does compare between look-ups."""
        return self.signals["relevance"]


def memory_from(row: sqlite3.Row) -> Memory:
    return Memory(
        id=str(row["id"]),
        kind=row["kind"],
        text=row["text"],
        time=_dated(row["time"], row["moment"]),
        source=row["source"],
        source_id=row["source_id"],
        chat_id=None if row["chat_id"] is None else str(row["chat_id"]),
        role=row["role"],
        speaker=row["speaker"],
        pinned=bool(row["pinned"]),
        forgotten=bool(row["forgotten"]),
    )


def _dated(time: str, moment: float) -> str:
    """The two differ where the clock was wrong, and ``dating`` has moved the moment."""
    when = datetime.fromisoformat(time)
    if abs(when.timestamp() - moment) < 1:
        return time
    return from_unix(moment).astimezone(when.tzinfo).isoformat(timespec="seconds")


def by_model(memory: Memory) -> bool:
    return memory.role == "assistant" or memory.kind in ("summary", "thought", "belief")


def is_users(memory: Memory) -> bool:
    """Whether these are the user's own words, and not a named speaker's or a model's."""
    if memory.kind == "fact":
        return memory.source == "user"
    return memory.kind == "message" and memory.role == "user" and not memory.speaker


def noting_assistant(memory: Memory) -> str | None:
    return memory.source.removeprefix(ASSISTANT) if memory.source.startswith(ASSISTANT) else None


def is_attached(memory: Memory) -> bool:
    """Whether it is a file that only its own chat reads."""
    return memory.kind == "document" and memory.source == "chat" and memory.chat_id is not None


def is_reply(memory: Memory) -> bool:
    """Whether an assistant wrote it, and not a named person imported in that role."""
    return memory.role == "assistant" and (memory.source == "chat" or not memory.speaker)
