"""How far forgetting a memory reaches.

Derivation alone is not enough, since a reply derives from all that was recalled for it, used or
not. Nor is it needed, since one thing may be said twice. So the closer the known link between two
memories, the less of the first has to show in the second. A free thought, or a belief that rests on
quotes, has no ground but its origins, and goes with them whatever its words.
"""

import itertools
import json
from collections.abc import Container, Iterator, Set
from functools import cached_property

from nosce.memory.repeats import Wording
from nosce.memory.types import STUDYING, THINKING, Memory, memory_from
from nosce.record import Record
from nosce.text import words

_DERIVED = """
    WITH RECURSIVE derived (id) AS (
        VALUES (:id)
        UNION SELECT memory_id FROM derivations JOIN derived ON origin_id = derived.id
    )
    SELECT memories.* FROM derived CROSS JOIN memories USING (id)
"""
_DIRECTLY_DERIVED = """
    SELECT memories.* FROM derivations CROSS JOIN memories ON id = memory_id WHERE origin_id = ?
"""
_FORGOTTEN_ORIGINS = """
    SELECT memories.* FROM derivations CROSS JOIN memories ON id = origin_id
    WHERE memory_id = ? AND forgotten
"""
_MATCHING = """
    SELECT * FROM memories
    WHERE id IN (SELECT memory_id FROM passages WHERE id IN (SELECT rowid FROM keywords(?)))
"""
# A question that the model got wrong in chat can become a belief's test, up to a length.
_TESTING = """
    SELECT DISTINCT memories.* FROM beliefs CROSS JOIN json_tree(test) AS part
    CROSS JOIN memories ON memories.id = memory_id
    WHERE origin = 'user' AND grade = 'self-judged' AND part.type = 'text'
    AND substr(trim(atom), 1, 100) = substr(?, 1, 100)
"""
_RAREST = 6


def by_model(memory: Memory) -> bool:
    return memory.role == "assistant" or memory.kind in ("summary", "thought", "belief")


def rests_on(memory: Memory, origin: Memory) -> bool:
    """Whether a memory that is derived from another cannot stand without it."""
    from_thought = origin.source == THINKING and memory.kind == "belief"
    return from_thought or memory.source in (THINKING, STUDYING)


class Content:
    """What a memory says, or said before an edit."""

    def __init__(self, record: Record, memory: Memory) -> None:
        self._record = record
        self.memory = memory

    @cached_property
    def wordings(self) -> list[Wording]:
        sql = "SELECT text FROM revisions WHERE memory_id = ?"
        earlier = [row[0] for row in self._record.all(sql, [int(self.memory.id)])]
        return [Wording(text) for text in (self.memory.text, *earlier)]

    def echoes(self) -> list[Memory]:
        """The other memories that repeat it, forgotten or not, oldest first."""
        found = {other.id: other for other in self._similar() if self.is_repeated_by(other)}
        found |= {belief.id: belief for belief in self._tests()}
        for origin in [self.memory, *found.values()]:
            for other in self._read(_DERIVED, {"id": int(origin.id)}):
                if other.id not in found and self._overlaps(other):
                    found[other.id] = other
        return self._follow([self.memory, *found.values()])

    def echoes_outside_chat(self) -> list[Memory]:
        """Those derived from it elsewhere. What the user has also said elsewhere is not one."""
        derived = self._read(_DIRECTLY_DERIVED, [int(self.memory.id)])
        outside = (other for other in derived if other.chat_id != self.memory.chat_id)
        found = [other for other in outside if self._goes(other, self.memory)] + self._tests()
        return self._follow(found) if found else []

    def is_repeated_by(self, other: Memory) -> bool:
        """Whether a memory with no known link to this one says the same."""
        if by_model(self.memory) and not by_model(other):
            return False  # Forgetting a reply must not cost the user the fact that it drew on.
        speakers = {each.speaker for each in (self.memory, other) if each.kind == "message"}
        if len(speakers - {None}) > 1:
            return False  # "I live in Oslo" is another fact from another mouth.
        said = Wording(other.text)
        if any(wording.is_held_in(said) for wording in self.wordings):
            return True
        if by_model(self.memory) or other.kind == "belief":
            return False
        if by_model(other):
            return any(wording.is_quoted_by(said) for wording in self.wordings)
        return any(said.adds_nothing_to(wording) for wording in self.wordings)

    def _follow(self, taken: list[Memory]) -> list[Memory]:
        """Add what repeats the content and was written with one of these in view, and so on."""
        found = {memory.id: memory for memory in taken}
        read_from: dict[str, int] = {}
        for origin in taken:
            number, chat = int(origin.id), origin.chat_id
            derived = self._read(_DIRECTLY_DERIVED, [number])
            new = [
                other for other in derived if other.id not in found and self._goes(other, origin)
            ]
            found |= {memory.id: memory for memory in new}
            if chat and number < read_from.get(chat, number + 1):
                read_from[chat] = number
                new += self._later_in_chat(origin, found)
            found |= {memory.id: memory for memory in new}
            taken += new
        found.pop(self.memory.id, None)
        return sorted(found.values(), key=lambda memory: int(memory.id))

    def _goes(self, derived: Memory, origin: Memory) -> bool:
        return rests_on(derived, origin) or self._shows_in(derived)

    def _later_in_chat(self, origin: Memory, found: Container[str]) -> Iterator[Memory]:
        """A word that the chat had already, or that the user goes on using, shows nothing."""
        known: set[str] = set()
        sql = "SELECT * FROM memories WHERE chat_id = ? ORDER BY id"
        for other in self._read(sql, [origin.chat_id]):
            if other.id in found:
                continue
            later = int(other.id) > int(origin.id)
            if later and self._shows_in(other, known):
                yield other
            elif not (other.forgotten or (later and by_model(other))):
                known |= Wording(other.text).stems

    def _tests(self) -> list[Memory]:
        asked = self.wordings if self.memory.role == "user" else []
        return [belief for each in asked for belief in self._read(_TESTING, [each.text.strip()])]

    def _overlaps(self, other: Memory) -> bool:
        if self._stands_alone(other):
            return False
        said = Wording(other.text)
        return any(wording.overlaps(said) for wording in self.wordings)

    def _shows_in(self, other: Memory, known: Set[str] = frozenset()) -> bool:
        said = Wording(other.text)
        if self._stands_alone(other):
            return not by_model(self.memory) and any(w.codes & said.stems for w in self.wordings)
        return any(
            wording.shows_in(said, known)
            or any(map(self._is_its_own, wording.unusual_words_in(said, known)))
            for wording in self.wordings
        )

    def _stands_alone(self, other: Memory) -> bool:
        """The user's next message has news of its own, and any two beliefs are worded alike."""
        return other.role == "user" or other.kind == self.memory.kind == "belief"

    def _is_its_own(self, word: str) -> bool:
        """Whether this memory brought the word into the home, and only the model has used it."""
        holders = self._read(f"{_MATCHING} AND id != ?", [words.phrase(word), int(self.memory.id)])
        return not by_model(self.memory) and all(
            int(other.id) > int(self.memory.id)
            and (by_model(other) or words.is_question(other.text))
            for other in holders
        )

    def _similar(self) -> Iterator[Memory]:
        """Those with one of its codes, or with two of the rarest words of one of its claims."""
        queries: set[str] = set()
        for wording in self.wordings:
            claims = wording.claims if wording.short else wording.sentences[:_RAREST]
            for claim in claims:
                rarest = sorted(map(words.phrase, claim.keywords), key=self._frequency)[:_RAREST]
                queries.update(f"({a} AND {b})" for a, b in itertools.combinations(rarest, 2))
                queries.update(map(words.phrase, claim.codes))
        ids: set[int] = set()
        for query in queries:
            sql = "SELECT memory_id FROM passages WHERE id IN (SELECT rowid FROM keywords(?))"
            ids.update(row[0] for row in self._record.all(sql, [query]))
        ids.discard(int(self.memory.id))
        sql = "SELECT * FROM memories WHERE id IN (SELECT value FROM json_each(?))"
        return self._read(sql, [json.dumps(list(ids))])

    def _frequency(self, phrase: str) -> int:
        return int(self._record.value("SELECT count(*) FROM keywords(?)", [phrase]))

    def _read(self, sql: str, arguments: list[object] | dict[str, object]) -> Iterator[Memory]:
        return map(memory_from, self._record.all(sql, arguments))


def other_causes(record: Record, restored: Memory, companions: list[Memory]) -> dict[str, str]:
    """For each companion that repeats or rests on another forgotten memory, the id of that one."""
    causes = _repeating_others(record, restored, companions)
    returning = {restored.id, *(each.id for each in companions)}
    for companion in companions:
        for row in record.all(_FORGOTTEN_ORIGINS, [int(companion.id)]):
            origin = memory_from(row)
            if rests_on(companion, origin) and origin.id in causes:
                causes[companion.id] = causes[origin.id]
            elif rests_on(companion, origin) and origin.id not in returning:
                causes[companion.id] = str(row["forgotten_with"] or origin.id)
    return causes


def _repeating_others(record: Record, restored: Memory, companions: list[Memory]) -> dict[str, str]:
    keywords = {word for each in companions for word in words.content_words(each.text)[:200]}
    if not keywords:
        return {}
    suspects = record.all(
        f"{_MATCHING} AND forgotten AND forgotten_with IS NULL AND id != ?",
        [" OR ".join(map(words.phrase, sorted(keywords)[:500])), int(restored.id)],
    )
    waiting = {each.id: Wording(each.text) for each in companions}
    causes: dict[str, str] = {}
    for content in (Content(record, memory_from(row)) for row in suspects):
        # Neither a forgotten reply nor a forgotten copy of what is back is a reason to hide them.
        if by_model(content.memory) or content.is_repeated_by(restored):
            continue
        if any(wording.shows_in(said) for wording in content.wordings for said in waiting.values()):
            causes |= {
                echo.id: content.memory.id for echo in content.echoes() if echo.id in waiting
            }
    return causes
