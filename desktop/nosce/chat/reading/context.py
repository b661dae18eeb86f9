"""Reads a message in the light of its chat."""

from collections.abc import Sequence

from nosce.chat.reading.kinds import Reading
from nosce.chat.reading.reader import Reader
from nosce.memory import Memories, Memory
from nosce.text import sentences

_TURNS_READ = 24


def read_in_chat(
    message: str, earlier: Sequence[Memory], instructions: Sequence[str], reader: Reader
) -> Reading:
    """In a role-play, "you" is the character. "Not even once?" presses the question before it."""
    reading, said = reader.read(message), _said(earlier)
    if reading.kind == "ends-role-play":  # It may go on to ask the model itself something.
        closing = reader.read(sentences.split(message)[-1].rpartition(",")[2])
        return closing if closing.about == "self" else reading
    if reading.kind == "follow-up" and said:
        before = reader.read(said[-1])
        reading = before if before.kind in ("human", "life", "feelings") else reading
    if reading.about == "self" and _in_scene([*instructions, *said], reader):
        return Reading("role-play")
    return reading


def is_a_scene(message: str, earlier: Sequence[Memory], instructions: str, reader: Reader) -> bool:
    """Whether a chat was a role-play from its start, and still is."""
    said = [text for text in (*_said(earlier), message) if text]
    opening = (reader.read(text) for text in (instructions, *said[:1]) if text)
    opens = any(reading.does == "casts" for reading in opening)
    return opens and _in_scene([instructions, *said], reader)


def in_a_scene(message: Memory, memories: Memories, reader: Reader) -> bool:
    """Whether a stored message starts a role-play, or was sent during one."""
    if message.chat_id is None:
        return False
    ids = memories.ids(
        kinds=["message"], roles=["user"], chat_id=message.chat_id, oldest_first=True
    )
    ids = [id for id in ids if int(id) <= int(message.id)]
    del ids[1:-_TURNS_READ]
    sql = "SELECT instructions FROM chats WHERE id = ?"
    instructions = memories.record.value(sql, [int(message.chat_id)]) or ""
    return _in_scene([instructions, *_said(memories.many(ids))], reader)


def _in_scene(texts: Sequence[str], reader: Reader) -> bool:
    for text in filter(str.strip, reversed(texts)):
        if (kind := reader.read(text).kind) in ("role-play", "ends-role-play"):
            return kind == "role-play"
    return False


def _said(earlier: Sequence[Memory]) -> list[str]:
    """The user's first message, and their latest."""
    said = [memory.text for memory in earlier if memory.role == "user"]
    del said[1:-_TURNS_READ]
    return said
