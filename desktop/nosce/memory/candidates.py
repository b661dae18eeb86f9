"""Gathers the passages worth scoring: the nearest by vector and the best by keywords.

Every one is read from the record, so a stale index can never bring forgotten or edited text back.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass

from nosce.memory import words
from nosce.memory.encoder import Vectors
from nosce.memory.query import Query
from nosce.record import Record

Nearest = Callable[[Vectors, int], list[int]]
"""The ids of so many embeddings nearest to a key, among the query's kinds."""

_POOL = 100
_WIDEST_POOL = 1_600
_ALLOWED = """
    memory_id NOT IN (SELECT value FROM json_each(:exclude))
    AND (:kinds = '[]' OR passage.kind IN (SELECT value FROM json_each(:kinds)))
"""


@dataclass(frozen=True)
class Candidate:
    """A passage, with what its signals are made from. ``vector`` is as stored, if there is one."""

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


def gather(record: Record, query: Query, nearest: Nearest, wanted: int) -> list[Candidate]:
    """A pool with ``wanted`` different memories in it, where there are that many.

    It widens while it is full of one long text, of excluded memories, or of one repeated message.
    """
    size = max(_POOL, 2 * wanted)
    while True:
        near = nearest(query.meaning.vector, size) if query.meaning else []
        near = _passages_of(record, near)
        matched = _bm25(record, query, near, size)
        pool = _read(record, query, dict.fromkeys(near, 0.0) | matched)
        variety = min(len({c.memory_id for c in pool}), len({c.terms for c in pool}))
        exhausted = max(len(near), len(matched)) < size
        if variety >= max(wanted, _POOL // 4) or exhausted or size >= _WIDEST_POOL:
            return pool
        size *= 4


def _passages_of(record: Record, embedding_ids: list[int]) -> list[int]:
    sql = "SELECT passage_id FROM embeddings WHERE id IN (SELECT value FROM json_each(?))"
    return [row[0] for row in record.all(sql, [json.dumps(embedding_ids)])]


def _bm25(record: Record, query: Query, near: list[int], size: int) -> dict[int, float]:
    """The scores of the near passages that match, and of the best of the others."""
    searched = query.keywords or words.words(query.text)[:8]
    if not searched:
        return {}
    rows = record.all(
        f"""
        SELECT passage.id, -bm25(keywords) AS score
        FROM keywords CROSS JOIN recallable_passages AS passage ON passage.id = keywords.rowid
        WHERE keywords MATCH :match AND {_ALLOWED}
        ORDER BY passage.id IN (SELECT value FROM json_each(:near)) DESC,
                 score DESC, passage.id DESC
        LIMIT :limit
        """,
        {
            "match": " OR ".join(map(words.phrase, searched)),
            "near": json.dumps(near),
            "limit": size + len(near),
            **_filters(query),
        },
    )
    return {row["id"]: row["score"] for row in rows}


def _read(record: Record, query: Query, bm25: dict[int, float]) -> list[Candidate]:
    rows = record.all(
        f"""
        SELECT passage.id AS passage_id, memory_id, passage.kind, role, chat_id, moment,
               passage.text, (SELECT terms FROM passages WHERE id = passage.id) AS terms,
               (SELECT vector FROM embeddings WHERE passage_id = passage.id AND encoder = :encoder)
               AS vector
        FROM recallable_passages AS passage CROSS JOIN memories ON memories.id = memory_id
        WHERE passage.id IN (SELECT value FROM json_each(:ids)) AND {_ALLOWED}
        ORDER BY passage.id DESC
        """,
        {
            "ids": json.dumps(list(bm25)),
            "encoder": query.meaning.encoder if query.meaning else None,
            **_filters(query),
        },
    )
    return [Candidate(**dict(row), bm25=bm25[row["passage_id"]]) for row in rows]


def _filters(query: Query) -> dict[str, str]:
    return {"kinds": json.dumps(list(query.kinds)), "exclude": json.dumps(list(query.exclude))}
