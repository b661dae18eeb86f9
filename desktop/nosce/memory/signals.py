"""Measures each candidate against the query. The signals are all that the ranker sees."""

import json
import math
from collections.abc import Sequence

import numpy as np

from nosce.memory import context, cues
from nosce.memory.candidates import Candidate
from nosce.memory.columns import (
    LEAST_BM25_SPREAD,
    LEAST_COSINE_SPREAD,
    Column,
    Signals,
    dots,
    unit,
    z_scores,
)
from nosce.memory.embeddings import unpack
from nosce.memory.encoder import Vectors
from nosce.memory.networks import Keys
from nosce.memory.query import Query
from nosce.record import Record
from nosce.text import words

__all__ = ["Column", "Signals", "measure", "passage_count", "rough_scores", "vectors_of"]

_SMALL_NUMBER_WEIGHT = 0.25
BY_MEANING = ("embedded", "cosine", "cosine_z", "closeness", "topic_z", "key_z", "typical_z")


def measure(record: Record, query: Query, pool: Sequence[Candidate], keys: Keys | None) -> Signals:
    vectors = vectors_of(pool)
    bm25 = np.array([c.bm25 for c in pool])
    holders, weights = _keyword_holders(record, query, pool)
    topical = weights * [word in query.topic_words for word in query.keywords]
    shares = holders * topical / (topical.sum() or 1)
    asked = words.stems(query.text)
    question = [c.kind in ("message", "thought") and words.is_question(c.text) for c in pool]
    repeat = [asks and words.stems(c.text) <= asked for asks, c in zip(question, pool, strict=True)]
    signals = {
        **_by_meaning(query, vectors, keys),
        "bm25": bm25,
        "bm25_z": z_scores(bm25, LEAST_BM25_SPREAD),
        "coverage": (holders * weights).sum(axis=1) / (weights.sum() or 1),
        "topic_coverage": shares.sum(axis=1),
        "question": np.array(question, float),
        "repeat": np.array(repeat, float),
        "own_words": np.array([c.role == "assistant" or c.kind == "thought" for c in pool], float),
        **cues.measure(query, pool),
    }
    # What is said of a person by name is closer to the query as written than to its topic.
    signals["spoken_of_z"] = signals["spoken_of"] * (signals["cosine_z"] - signals["topic_z"])
    if query.meaning and vectors.any():
        vectors = unit(vectors - query.meaning.passage_centre) * signals["embedded"][:, None]
    return (
        signals | context.of_chats(pool, signals, shares) | context.of_time(pool, signals, vectors)
    )


def rough_scores(query: Query, pool: Sequence[Candidate], vectors: Vectors) -> Column:
    """The topic's two z-scores, summed: enough to tell whose neighbours are worth reading."""
    scores = z_scores(np.array([c.bm25 for c in pool]), LEAST_BM25_SPREAD)
    if query.topic_vector is None or not vectors.any():
        return scores
    cosine = dots(vectors, query.topic_vector)
    return scores + z_scores(cosine, LEAST_COSINE_SPREAD, np.any(vectors, axis=1))


def vectors_of(pool: Sequence[Candidate]) -> Vectors:
    """A row for each candidate: zeros for one that is not embedded."""
    blank = bytes(max(len(c.vector or b"") for c in pool) or 2)
    return unpack([c.vector or blank for c in pool])


def passage_count(record: Record) -> int:
    """How many passages the keyword index holds; at least 1, for the sake of logarithms."""
    return int(record.value("SELECT count(*) FROM passages") or 1)


def _by_meaning(query: Query, vectors: Vectors, keys: Keys | None) -> Signals:
    meaning, embedded = query.meaning, np.any(vectors, axis=1)
    if meaning is None or query.topic_vector is None or keys is None or not embedded.any():
        return {name: np.zeros(len(vectors)) for name in BY_MEANING}
    cosine = dots(vectors, meaning.vector)
    centred = unit(vectors - meaning.passage_centre)
    return {
        "embedded": embedded.astype(float),
        "cosine": cosine,
        "closeness": dots(centred, unit(meaning.vector - meaning.query_centre))
        * (embedded / meaning.spread),
        **{
            name: z_scores(values, LEAST_COSINE_SPREAD, embedded)
            for name, values in (
                ("cosine_z", cosine),
                ("topic_z", dots(vectors, query.topic_vector)),
                ("key_z", keys.similarity(vectors)),
                # Small talk is near to everything, the query included.
                ("typical_z", dots(vectors, vectors[embedded].mean(axis=0))),
            )
        },
    }


def _keyword_holders(
    record: Record, query: Query, pool: Sequence[Candidate]
) -> tuple[Column, Column]:
    """Which passage (row) has which keyword (column), and the keywords' weights by rarity."""
    ids = [c.passage_id for c in pool]
    total = passage_count(record)
    holders, weights = np.zeros((len(pool), len(query.keywords))), np.zeros(len(query.keywords))
    for i, word in enumerate(query.keywords):
        [(frequency, found)] = record.all(
            "SELECT count(*), json_group_array(rowid) "
            "FILTER (WHERE rowid IN (SELECT value FROM json_each(?))) FROM keywords(?)",
            [json.dumps(ids), words.phrase(word)],
        )
        # A word that no memory has weighs as one that a single memory has.
        weights[i] = math.log(1 + total / max(frequency, 1))
        if word.isdigit() and len(word) < 3:  # Every measured belief holds a few of these.
            weights[i] *= _SMALL_NUMBER_WEIGHT
        holders[:, i] = np.isin(ids, json.loads(found))
    return holders, weights
