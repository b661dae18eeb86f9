"""The form that every format is read into, and the readers of the fields that they share."""

import hashlib
import re
import reprlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nosce.text.times import from_unix, local

Object = Mapping[str, Any]

_MAX_LABEL_CHARACTERS = 500
_TEXT_BLOCKS = (None, "text", "input_text", "output_text", "audio_transcription")
# Exports hold halves of emoji, where a service cut a text short.
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNIX_TIME = re.compile(r"[0-9]{9,19}(\.[0-9]+)?")


class BadChat(Exception):
    """The cause, as a clause: "it has no messages"."""


class EmptyChat(BadChat):
    """Nothing was ever said in it, so nothing is lost with it."""


class BadMessage(BadChat):
    """The rest of its chat can be kept."""


@dataclass(frozen=True)
class Message:
    """A ``time`` without an offset is local.

    ``formerly`` is the text and time that Nosce 0.1 read, where those were others.
    """

    role: str
    text: str
    id: str | None = None
    speaker: str | None = None
    time: datetime | None = None
    formerly: tuple[str, datetime | None] | None = None


@dataclass(frozen=True)
class Chat:
    """``faults`` are of single messages. ``left_out`` has the keys of ``Report.left_out``.

    ``regrouped`` says that the export has only messages, which another may group otherwise.
    """

    source: str
    messages: list[Message]
    id: str | None = None
    title: str | None = None
    time: datetime | None = None
    recallable: bool = True
    regrouped: bool = False
    faults: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


def text_of(content: object) -> str:
    """A string, or the text among a list of blocks."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, dict):
        return text_of(content.get("text", content.get("value"))) if is_text(content) else ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    raise BadMessage(f"its content is {shown(content)}, which is not text")


def label(value: object) -> str | None:
    """An id, a title or a name."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    whole = isinstance(value, float) and value.is_integer()
    return valid(str(int(value) if whole else value).strip()[:_MAX_LABEL_CHARACTERS]) or None


def when(value: object) -> datetime | None:
    """From ISO 8601, or from Unix seconds, milliseconds, microseconds or nanoseconds."""
    if isinstance(value, str) and _UNIX_TIME.fullmatch(value.strip()):
        value = float(value)
    try:
        if isinstance(value, str) and value.strip():
            time = datetime.fromisoformat(value.strip().upper())
            local(time)  # It raises for a time that the calendar cannot place.
            return time
        if isinstance(value, int | float) and not isinstance(value, bool) and value:
            seconds = next(
                (value / 1000**n for n in range(3) if value < 1e11 * 1000**n), value / 1e9
            )
            return local(from_unix(seconds))
    except (ValueError, OverflowError):
        pass
    else:
        if not value or isinstance(value, str):
            return None
    raise BadChat(f"the time {shown(value)} is not ISO 8601, as in 2024-05-31T14:30:00")


def part(parent: Object, key: str) -> Object:
    """An inner object that may be missing."""
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def objects(parent: Object, key: str) -> list[Object]:
    """The objects in a list that may be missing."""
    value = parent.get(key)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def listed(parent: Object, key: str) -> list[object]:
    """A chat's messages."""
    value = parent.get(key) or []
    if not isinstance(value, list):
        raise BadChat(f'its "{key}" is {shown(value)}, not a list')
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


def digest(*facts: object) -> str:
    """An id for a message that has none."""
    return hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()


def valid(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def shown(value: object) -> str:
    return "missing" if value is None else reprlib.repr(value)


def is_text(block: Object) -> bool:
    return block.get("type", block.get("content_type")) in _TEXT_BLOCKS
