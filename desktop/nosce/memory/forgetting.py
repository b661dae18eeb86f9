"""How far forgetting a memory reaches."""

from nosce.memory.types import Memory, memory_from
from nosce.memory.words import stems
from nosce.record import Record

_DERIVED = """
    WITH RECURSIVE derived (id) AS (
        VALUES (:id)
        UNION SELECT memory_id FROM derivations JOIN derived ON origin_id = derived.id
    )
    SELECT memories.* FROM derived CROSS JOIN memories USING (id)
    WHERE id != :id AND NOT forgotten ORDER BY id
"""
_SHARED = 0.5


def echoes(record: Record, memory: Memory) -> list[Memory]:
    """The memories that derive from this one, at any remove, and repeat what it says or said.

    To repeat is to share half of the content words of the shorter text. Derivation alone is not
    enough: a reply derives from everything that was recalled for it, used or not.
    """
    arguments = {"id": int(memory.id)}
    earlier = record.all("SELECT text FROM revisions WHERE memory_id = :id", arguments)
    wordings = [stems(text) for text in (memory.text, *(row["text"] for row in earlier))]
    derived = map(memory_from, record.all(_DERIVED, arguments))
    return [other for other in derived if _repeats(stems(other.text), wordings)]


def _repeats(said: set[str], wordings: list[set[str]]) -> bool:
    return any(
        len(said & wording) >= max(1, _SHARED * min(len(said), len(wording)))
        for wording in wordings
    )
