"""Gathers the passages worth scoring: by vector, by keywords, by date and by their neighbours.

Every one is read from the record, so a stale index can never bring forgotten or edited text back.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from nosce.memory.encoder import Vectors
from nosce.memory.query import Query
from nosce.memory.types import ASSISTANT
from nosce.record import Record

Nearest = Callable[[Vectors, int], list[int]]
"""The ids of so many embeddings nearest to a key, among the query's kinds."""

TURNS = (-2, -1, 1, 2)
"""The places of a message's neighbours in its chat."""

_POOL = 100
_WIDEST_POOL = 1_600
_PER_KEY = 25
_PER_PERIOD = 60
_PASSAGES_PER_NEIGHBOUR = 2
_ALLOWED = """
    memory_id NOT IN (SELECT value FROM json_each(:exclude))
    AND (:kinds = '[]' OR passage.kind IN (SELECT value FROM json_each(:kinds)))
    AND (:moment IS NULL
         OR ((SELECT moment FROM memories WHERE id = memory_id), memory_id) < (:moment, :before))
"""
_NEIGHBOURS = ", ".join(
    f"""(SELECT id FROM memories AS turn INDEXED BY memories_by_chat
         WHERE turn.chat_id = memories.chat_id AND turn.forgotten = 0
         AND turn.id {"<" if turn < 0 else ">"} memories.id
         ORDER BY turn.id {"DESC" if turn < 0 else "ASC"} LIMIT 1 OFFSET {abs(turn) - 1})"""
    for turn in TURNS
)


@dataclass(frozen=True)
class Candidate:
    """A passage, with what its signals are made from. ``vector`` is as stored, if there is one.

    ``neighbours`` holds a memory's id, or None, for each of ``TURNS``. One that is ``noted`` is
    another assistant's, so its "I" is not the user's, and it corrects nothing of theirs.
    """

    passage_id: int
    memory_id: int
    kind: str
    role: str | None
    chat_id: int | None
    moment: float
    text: str
    terms: str
    vector: bytes | None
    bm25: float
    speaker: str | None = None
    pinned: bool = False
    neighbours: tuple[int | None, ...] = (None,) * len(TURNS)
    headings: tuple[str, ...] = ()
    noted: bool = False


def gather(record: Record, query: Query, nearest: Nearest, wanted: int) -> list[Candidate]:
    """A pool with ``wanted`` different memories in it, where there are that many.

    It widens while it is full of one long text, of excluded memories, or of one repeated message.
    """
    size = max(_POOL, 2 * wanted)
    while True:
        near = [] if query.topic_vector is None else nearest(query.topic_vector, size)
        matched = _best_by_keywords(record, query, size)
        pool = _read(record, query, {*_passages_of(record, near), *matched})
        variety = min(len({c.memory_id for c in pool}), len({c.terms for c in pool}))
        exhausted = max(len(near), len(matched)) < size
        if variety >= max(wanted, _POOL // 4) or exhausted or size >= _WIDEST_POOL:
            return pool
        size *= 4


def gather_more(
    record: Record,
    query: Query,
    nearest: Nearest,
    pool: Sequence[Candidate],
    keys: Iterable[Vectors],
    seeds: Iterable[Candidate],
) -> list[Candidate]:
    """What the pool lacks of the nearest to each key, the seeds' neighbours and the named days."""
    found = _passages_of(record, [id for key in keys for id in nearest(key, _PER_KEY)])
    memories = {id for seed in seeds for id in seed.neighbours if id}
    for start, end in query.periods:
        sql = (
            "SELECT id FROM memories WHERE forgotten = 0 AND moment >= ? AND moment < ? "
            "ORDER BY moment, id LIMIT ?"
        )
        memories.update(row[0] for row in record.all(sql, [start, end, _PER_PERIOD]))
    rows = record.all(
        "SELECT passages.id FROM json_each(?) AS memory CROSS JOIN passages "
        "WHERE passages.id IN (SELECT id FROM passages WHERE memory_id = memory.value LIMIT ?)",
        [json.dumps(list(memories)), _PASSAGES_PER_NEIGHBOUR],
    )
    return _read(record, query, {*found, *(row[0] for row in rows)} - {c.passage_id for c in pool})


def _passages_of(record: Record, embedding_ids: list[int]) -> list[int]:
    sql = "SELECT passage_id FROM embeddings WHERE id IN (SELECT value FROM json_each(?))"
    return [row[0] for row in record.all(sql, [json.dumps(embedding_ids)])]


def _best_by_keywords(record: Record, query: Query, size: int) -> list[int]:
    if not query.match:
        return []
    sql = f"""
        SELECT passage.id FROM (
            SELECT rowid, bm25(keywords) AS cost FROM keywords(:match)
            ORDER BY cost, rowid DESC LIMIT :matches
        ) AS best CROSS JOIN recallable_passages AS passage ON passage.id = best.rowid
        WHERE {_ALLOWED} ORDER BY cost, passage.id DESC LIMIT :size
    """
    arguments = {"match": query.match, "size": size, **_filters(query)}
    # Joining every match costs more than scoring it. Unless filters bite, the best few suffice.
    rows = record.all(sql, {**arguments, "matches": 4 * size})
    if len(rows) < size:
        rows = record.all(sql, {**arguments, "matches": -1})
    return [row[0] for row in rows]


def _bm25(record: Record, query: Query, ids: str) -> dict[int, float]:
    # The + keeps it to one pass: FTS5 would count each word's holders anew for every id.
    sql = (
        "SELECT rowid, -bm25(keywords) FROM keywords(?) "
        "WHERE +rowid IN (SELECT value FROM json_each(?))"
    )
    return {row[0]: row[1] for row in record.all(sql, [query.match, ids])} if query.match else {}


def _read(record: Record, query: Query, passage_ids: set[int]) -> list[Candidate]:
    if not passage_ids:
        return []
    ids = json.dumps(list(passage_ids))
    bm25 = _bm25(record, query, ids)
    rows = record.all(
        f"""
        SELECT passage.id, memory_id, passage.kind, role, chat_id, moment, passage.text,
               (SELECT terms FROM passages WHERE id = passage.id),
               (SELECT vector FROM embeddings WHERE passage_id = passage.id AND encoder = :encoder),
               speaker, pinned, headings, source, {_NEIGHBOURS}
        FROM recallable_passages AS passage CROSS JOIN memories ON memories.id = memory_id
        WHERE passage.id IN (SELECT value FROM json_each(:ids)) AND {_ALLOWED}
        ORDER BY passage.id DESC
        """,
        {"ids": ids, "encoder": query.meaning and query.meaning.encoder, **_filters(query)},
    )
    return [_candidate(tuple(row), bm25.get(row[0], 0.0)) for row in rows]


def _candidate(row: tuple[Any, ...], bm25: float) -> Candidate:
    *columns, speaker, pinned, headings, source = row[: -len(TURNS)]
    fields: list[Any] = [*columns, bm25, speaker, bool(pinned), row[-len(TURNS) :]]
    fields.append(tuple(json.loads(headings)) if headings else ())
    fields.append(source.startswith(ASSISTANT))
    return Candidate(*fields)


def _filters(query: Query) -> dict[str, object]:
    moment, before = query.before or (None, None)
    return {
        "kinds": json.dumps(list(query.kinds)),
        "exclude": json.dumps(list(query.exclude)),
        "moment": moment,
        "before": before,
    }
