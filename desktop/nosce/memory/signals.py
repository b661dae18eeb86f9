"""Measures each candidate against the query. The signals are all that a scorer sees."""

import json
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nosce.memory import words
from nosce.memory.candidates import Candidate
from nosce.memory.embeddings import unpack
from nosce.memory.query import Meaning, Query
from nosce.record import Record

Column = NDArray[np.float64]
Signals = dict[str, Column]
"""By name, a number for each candidate. docs/memory.md lists them."""

# Among two or three candidates the least difference would otherwise make a full z-score.
_LEAST_COSINE_SPREAD = 0.01
_LEAST_BM25_SPREAD = 1.0
_SMALL_NUMBER_WEIGHT = 0.25


def measure(record: Record, query: Query, pool: Sequence[Candidate]) -> Signals:
    embedded = np.array([c.vector is not None for c in pool])
    cosine, closeness, cosine_z = np.zeros((3, len(pool)))
    if query.meaning and embedded.any():
        blobs = [c.vector for c in pool if c.vector is not None]
        cosine[embedded], closeness[embedded] = _similarities(query.meaning, blobs)
        cosine_z[embedded] = _z_scores(cosine[embedded], _LEAST_COSINE_SPREAD)
    bm25 = np.array([c.bm25 for c in pool])
    asked = words.stems(query.text)
    question = [c.kind in ("message", "thought") and words.is_question(c.text) for c in pool]
    repeat = [asks and words.stems(c.text) <= asked for asks, c in zip(question, pool, strict=True)]
    return {
        "embedded": embedded.astype(float),
        "cosine": cosine,
        "cosine_z": cosine_z,
        "closeness": closeness,
        "bm25": bm25,
        "bm25_z": _z_scores(bm25, _LEAST_BM25_SPREAD),
        "coverage": _coverage(record, query, pool),
        "question": np.array(question, float),
        "repeat": np.array(repeat, float),
        "own_words": np.array([c.role == "assistant" or c.kind == "thought" for c in pool], float),
    }


def passage_count(record: Record) -> int:
    """How many passages the keyword index holds; at least 1, for the sake of logarithms."""
    return int(record.value("SELECT count(*) FROM passages") or 1)


def _similarities(meaning: Meaning, blobs: list[bytes]) -> tuple[Column, Column]:
    vectors = unpack(blobs)
    query, passages = meaning.vector - meaning.query_centre, vectors - meaning.passage_centre
    # Not `@`: a BLAS call leaves its threads spinning on the cores that llama.cpp needs next.
    cosine = np.einsum("ij,j->i", vectors, meaning.vector)
    lengths = np.linalg.norm(passages, axis=1) * np.linalg.norm(query)
    return cosine, np.einsum("ij,j->i", passages, query) / lengths


def _z_scores(values: Column, least_spread: float) -> Column:
    return (values - float(values.mean())) / max(float(values.std()), least_spread)


def _coverage(record: Record, query: Query, pool: Sequence[Candidate]) -> Column:
    """The share of the query's keywords in each passage, rare words weighing more."""
    ids = [c.passage_id for c in pool]
    total = passage_count(record)
    covered, whole = np.zeros(len(pool)), 0.0
    for word in query.keywords:
        [(frequency, holders)] = record.all(
            "SELECT count(*), json_group_array(rowid) "
            "FILTER (WHERE rowid IN (SELECT value FROM json_each(?))) FROM keywords(?)",
            [json.dumps(ids), words.phrase(word)],
        )
        # A word that no memory has weighs as one that a single memory has.
        weight = math.log(1 + total / max(frequency, 1))
        if word.isdigit() and len(word) < 3:  # Every measured belief holds a few of these.
            weight *= _SMALL_NUMBER_WEIGHT
        covered += weight * np.isin(ids, json.loads(holders))
        whole += weight
    return covered / whole if whole else covered
