"""Reads a message in the light of its chat."""

from collections.abc import Sequence

from nosce.chat.reading.kinds import Reading
from nosce.chat.reading.reader import Reader
from nosce.memory import Memory

_TURNS_READ = 24


def read_in_chat(
    message: str, earlier: Sequence[Memory], instructions: Sequence[str], reader: Reader
) -> Reading:
    """In a role-play, "you" is the character. "Not even once?" presses the question before it."""
    reading = reader.read(message)
    said = [memory.text for memory in earlier if memory.role == "user"]
    if reading.kind == "follow-up" and said:
        before = reader.read(said[-1])
        reading = before if before.kind in ("human", "life", "feelings") else reading
    if reading.about != "self":
        return reading
    del said[1:-_TURNS_READ]
    for text in reversed([*filter(str.strip, instructions), *said]):
        match reader.read(text).kind:
            case "role-play":
                return Reading("role-play")
            case "ends-role-play":
                break
    return reading
