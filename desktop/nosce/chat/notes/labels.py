"""Words a memory for the model, so that it is plain who said it, and when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePath

from nosce.chat.notes import clock
from nosce.memory import Memory
from nosce.memory.passages import PASSAGE_CHARACTERS
from nosce.memory.types import is_reply, is_users, noting_assistant

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Note:
    """A line for the model to read, and the memory that it comes from, if any.

    ``said`` is the memory's part of the line, without its origin and date, unless it is outdated.
    Where there is not room for all, those of the highest ``rank`` go. ``relevance`` is its hit's.
    """

    text: str
    memory: Memory | None
    said: str = ""
    relevance: float = field(default=0.0, compare=False)
    rank: int = field(default=0, compare=False)


def note(
    memory: Memory,
    text: str,
    today: date,
    *,
    headings: Sequence[str] = (),
    outdated: bool = False,
    update: bool = False,
) -> Note:
    """``text`` is the part of the memory to show."""
    said = shorten(text, PASSAGE_CHARACTERS)
    if memory.kind == "document":
        name = memory.speaker or PurePath(memory.source_id or "").name
        origin = f"From the file {shorten(name, _LONGEST_NAME)}" if name else "From a document"
        place = " > ".join(shorten(heading, _LONGEST_NAME) for heading in headings)
        return Note(f'{origin}{place and f" ({place})"}: "{said}"', memory, said)
    when = clock.dated(memory.time, today) + " (no longer true)" * outdated
    if is_users(memory):
        said = clock.anchored(said, memory.time, today)
    origin = "My latest update," if update else _origin(memory)
    return Note(f'{origin} {when}: "{said}"', memory, "" if outdated else said)


def shorten(text: str, most: int) -> str:
    """On one line, and cut at a word if it is too long."""
    text = " ".join(text[: 4 * most].split())
    return text if len(text) <= most else re.sub(r" \S{0,20}$", "", text[:most]) + "…"


def _origin(memory: Memory) -> str:
    if memory.kind == "summary":
        return "You summarised a chat"
    if is_reply(memory):
        return "You replied" if memory.source == "chat" else "Another assistant replied"
    if noting_assistant(memory):
        return "Another assistant noted"
    if memory.speaker:
        return f"{shorten(memory.speaker, _LONGEST_NAME)} said"
    # Notes are part of the user's turn. Told of "the user", a small model talks about them.
    return "I said" if is_users(memory) else "It was noted"
