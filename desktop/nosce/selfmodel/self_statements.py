"""What the user has told the model about itself, and what becomes of it when trials refute it."""

from dataclasses import dataclass

from nosce.memory import Memories
from nosce.record import row_id

# More than chat ever puts before the model.
_MOST_STATEMENTS = 32
_LONGEST_STATEMENT = 2000


@dataclass(frozen=True)
class ToldSentence:
    """One sentence of a self-statement."""

    memory_id: str
    sentence: str


def told(memories: Memories) -> list[ToldSentence]:
    """Those of the pinned statements and the newest."""
    from nosce.answering import sentences  # Its patterns would delay the window's start.

    return [
        ToldSentence(memory.id, sentence)
        for pinned in (True, False)
        for memory in memories.browse(
            kinds=("self",), pinned=pinned, limit=_MOST_STATEMENTS, characters=_LONGEST_STATEMENT
        )
        for sentence in sentences.split(memory.text)
        if sentence in memory.text
    ]


def overrule(memories: Memories, claim: ToldSentence, finding: str) -> None:
    """Take a sentence out of the self-statements, and leave a note of why in its place.

    The user's wording stays in the note, and in the memory's history.
    """
    note = f"Refuted by test: “{claim.sentence}” {finding}"
    for memory in memories.many([claim.memory_id]):
        if memory.kind != "self" or memory.forgotten or claim.sentence not in memory.text:
            return
        rest = " ".join(memory.text.replace(claim.sentence, "").split())
        with memories.record.write() as db:
            # As a belief it is still listed and found, but no longer put to the model in chat.
            sql = "UPDATE memories SET kind = 'belief', pinned = 0 WHERE id = ?"
            db.execute(sql, [row_id(memory.id)])
            memories.edit(memory.id, note)
            if rest:
                kept = memories.add(rest, "self", source=memory.source, time=memory.time)
                memories.pin(kept.id, memory.pinned or kept.pinned)
