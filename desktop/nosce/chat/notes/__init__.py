"""The look-up for the message: which memories go into a prompt, and in what words."""

from collections.abc import Collection, Sequence

from nosce.chat.notes import clock
from nosce.chat.notes.knowledge import knowledge_notes
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup
from nosce.chat.notes.past import past_notes
from nosce.chat.notes.profile import profile_notes
from nosce.chat.reading import Reading
from nosce.memory import Memories, Memory, Recall

__all__ = ["Note", "recall_notes"]


def recall_notes(
    message: str,
    reading: Reading,
    in_view: Sequence[Memory],
    recall: Recall,
    memories: Memories,
    *,
    exclude: Collection[str],
    wait: bool,
) -> list[Note]:
    """Most important first. ``in_view`` is the part of this chat that the prompt already holds."""
    lookup = Lookup(message, reading, in_view, recall, memories, exclude, wait)
    if reading.kind == "profile":
        return profile_notes(lookup)
    if reading.about == "past":
        return past_notes(lookup)
    notes = knowledge_notes(lookup)
    if reading.kind == "clock":
        return [*notes, Note(clock.present(lookup.message, lookup.now), None)]
    return notes
