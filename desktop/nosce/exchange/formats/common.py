"""The form that every format is read into, and the readers of the fields that they share."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from nosce.memory.store import MAX_CHARACTERS

Object = Mapping[str, Any]

_MAX_LABEL_CHARACTERS = 500
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "bot", "gpt", "model"), "assistant"),
    **dict.fromkeys(("system", "developer", "tool", "function")),
}
_TEXT_BLOCKS = (None, "text", "input_text", "output_text", "audio_transcription")
# Exports hold halves of emoji, where a service cut a text short.
_SURROGATE = re.compile("[\ud800-\udfff]")


class BadChat(Exception):
    """The cause, as a clause: "it has no messages"."""


@dataclass(frozen=True)
class Message:
    """A ``time`` without an offset is local."""

    role: str
    text: str
    id: str | None = None
    speaker: str | None = None
    time: datetime | None = None


@dataclass(frozen=True)
class Chat:
    source: str
    messages: list[Message]
    id: str | None = None
    title: str | None = None
    time: datetime | None = None
    recallable: bool = True


def message(
    role: object, text: str, id: object = None, time: object = None, speaker: object = None
) -> Message | None:
    """None for what is not conversation: instructions, tool output, or nothing at all."""
    name = role.strip().lower() if isinstance(role, str) else None
    if name not in _ROLES:
        raise BadChat(f"a message has the role {shown(role)}, which is neither user nor assistant")
    known = _ROLES[name]
    if known is None or not text.strip():
        return None
    if len(text) > MAX_CHARACTERS:
        raise BadChat(f"a message has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return Message(known, valid(text), label(id), label(speaker), when(time))


def spoken(messages: Iterable[Message | None]) -> list[Message]:
    kept = [each for each in messages if each]
    if not kept:
        raise BadChat("it has no message with any text")
    return kept


def text_of(content: object) -> str:
    """A string, or the text among a list of blocks."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, dict):
        return text_of(content.get("text")) if _is_text(content) else ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    raise BadChat(f"a message's content is {shown(content)}, which is not text")


def label(value: object) -> str | None:
    """An id, a title or a name."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    whole = isinstance(value, float) and value.is_integer()
    return valid(str(int(value) if whole else value).strip()[:_MAX_LABEL_CHARACTERS]) or None


def when(value: object) -> datetime | None:
    """From ISO 8601, or from Unix seconds, milliseconds, microseconds or nanoseconds."""
    try:
        if isinstance(value, str) and value.strip():
            time = datetime.fromisoformat(value.strip().upper())
            time.astimezone()  # It raises for a time that the calendar cannot place.
            return time
        if isinstance(value, int | float) and not isinstance(value, bool) and value:
            seconds = next(
                (value / 1000**n for n in range(3) if value < 1e11 * 1000**n), value / 1e9
            )
            return datetime.fromtimestamp(seconds, UTC).astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    else:
        if not value or isinstance(value, str):
            return None
    raise BadChat(f"the time {shown(value)} is not ISO 8601, as in 2024-05-31T14:30:00")


def part(parent: Object, key: str) -> Object:
    """An inner object that may be missing."""
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def objects(value: object, name: str) -> list[Object]:
    if not isinstance(value, list):
        raise BadChat(f'its "{name}" is {shown(value)}, not a list')
    for number, item in enumerate(value, 1):
        if not isinstance(item, dict):
            raise BadChat(f"its message {number} is {shown(item)}, not an object")
    return value


def thread(nodes: Object, last: object, parent_key: str) -> list[tuple[str, Object]]:
    """The ids and nodes from the root down to ``last``, or else down to the last leaf."""
    parents = {id: label(part(nodes, id).get(parent_key)) for id in nodes}
    at = label(last)
    if at not in nodes:
        inner = set(parents.values())
        at = next((id for id in reversed(list(nodes)) if id not in inner), None)
        if nodes and at is None:
            raise BadChat("its messages lead round in a circle")
    path: dict[str, Object] = {}
    while at is not None and at in nodes:
        if at in path:
            raise BadChat("its messages lead round in a circle")
        path[at] = part(nodes, at)
        at = parents[at]
    return list(path.items())[::-1]


def valid(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def shown(value: object) -> str:
    return "missing" if value is None else reprlib.repr(value)


def _is_text(block: Object) -> bool:
    return block.get("type", block.get("content_type")) in _TEXT_BLOCKS
