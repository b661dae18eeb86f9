"""The memories that say much the same as another, with no sign of having come from it."""

import itertools
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence

from nosce.memory.reach import MATCHING, Content
from nosce.memory.repeats import Sentence, Wording
from nosce.memory.types import Memory, by_model, memory_from
from nosce.text import words

_RAREST = 6


def lookalikes(
    db: sqlite3.Connection, named: Sequence[Memory], besides: Collection[str]
) -> list[Memory]:
    """Oldest first, forgotten or not."""
    found: dict[str, Memory] = {}
    for content in (Content(db, memory) for memory in named):
        for other in _similar(db, content.wordings):
            if other.id not in besides and other.id not in found:
                said = Wording(other.text)
                if _has_a_part(other, said, content) or _says_the_same(other, said, content):
                    found[other.id] = other
    return sorted(found.values(), key=lambda memory: int(memory.id))


def _has_a_part(other: Memory, said: Wording, content: Content) -> bool:
    """One of its codes or statements as it is or, in the same chat, one of its long words."""
    if by_model(content.memory):
        return False
    near = content.memory.chat_id == (other.chat_id or "")
    return any(
        wording.codes & said.tokens
        or any(
            each.spoken in part.spoken for each in _statements(wording) for part in said.sentences
        )
        or (near and wording.rare_among(wording.shared_with(said), faint=True))
        for wording in content.wordings
        if wording.short
    )


def _statements(wording: Wording) -> list[Sentence]:
    """A lone word may be all that a short one tells: "I have HIV"."""
    if not wording.short:
        return wording.opening.sentences[:_RAREST]
    return wording.claims or [each for each in wording.sentences if each.personal and each.stems]


def _says_the_same(other: Memory, said: Wording, content: Content) -> bool:
    memory = content.memory
    if by_model(memory) and not by_model(other):
        return False  # Forgetting a reply must not cost the user the fact that it drew on.
    if len({each.speaker for each in (memory, other) if each.kind == "message"} - {None}) > 1:
        return False  # "I live in Oslo" is another fact from another mouth.
    if any(wording.is_held_in(said) for wording in content.wordings):
        return True
    if by_model(memory) or other.kind == "belief":
        return False
    if by_model(other):
        return any(wording.is_quoted_by(said) for wording in content.wordings)
    return any(said.adds_nothing_to(wording) for wording in content.wordings)


def _similar(db: sqlite3.Connection, wordings: Iterable[Wording]) -> Iterator[Memory]:
    """Those with one of its codes or rare words, or with two of the rarest of a statement."""

    def frequency(phrase: str) -> int:
        return int(db.execute("SELECT count(*) FROM keywords(?)", [phrase]).fetchone()[0])

    queries: set[str] = set()
    for wording in wordings:
        for claim in _statements(wording):
            rarest = sorted(map(words.phrase, claim.keywords), key=frequency)[:_RAREST]
            queries.update(f"({a} AND {b})" for a, b in itertools.combinations(rarest, 2))
            queries.update([*rarest[:1], *map(words.phrase, claim.codes)])
        if wording.short:
            queries.update(map(words.phrase, wording.rare_among(wording.telling_words, faint=True)))
    sql = MATCHING.replace("memories.*", "memories.id")
    ids = {row[0] for query in queries for row in db.execute(sql, [query])}
    sql = "SELECT * FROM memories WHERE id IN (SELECT value FROM json_each(?))"
    return map(memory_from, db.execute(sql, [json.dumps(list(ids))]))
