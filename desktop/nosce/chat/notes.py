"""The look-up for the message: which memories go into a prompt, and in what words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nosce.memory import Memories, Memory, Recall

_RECALLED = 4


@dataclass(frozen=True)
class Note:
    """A line for the model to read, and the memory that it comes from, if any."""

    text: str
    memory: Memory | None


def recall_notes(
    message: str,
    in_view: Sequence[Memory],
    recall: Recall,
    memories: Memories,
    *,
    exclude: Collection[str],
    wait: bool,
) -> list[Note]:
    """Most important first. ``in_view`` is the part of this chat that the prompt already holds."""
    exclude = {*exclude, *(memory.id for memory in in_view)}
    hits = recall.relevant(message, _RECALLED, exclude=exclude, wait=wait)
    speakers = {"user": "The user said: ", "assistant": "You once replied: "}
    return [Note(speakers.get(h.memory.role or "", "") + h.passage, h.memory) for h in hits]
