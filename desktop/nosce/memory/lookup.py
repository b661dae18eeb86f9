"""One look-up: a first pool, the key network's second one, signals, and the ranker's scores."""

from dataclasses import dataclass

import numpy as np

from nosce.memory.candidates import Candidate, Nearest, gather, gather_more
from nosce.memory.columns import Column, Signals
from nosce.memory.networks import Keys, Networks
from nosce.memory.query import Query
from nosce.memory.scoring import score
from nosce.memory.signals import measure, rough_scores, vectors_of
from nosce.record import Record

_SEEDS = 30


@dataclass(frozen=True)
class Lookup:
    """``keys`` is None when the look-up went by keywords alone."""

    query: Query
    pool: list[Candidate]
    keys: Keys | None
    signals: Signals
    scores: Column


def look_up(
    record: Record, query: Query, nearest: Nearest, networks: Networks, wanted: int = 10
) -> Lookup | None:
    """None if there is no candidate at all."""
    pool = gather(record, query, nearest, wanted)
    keys, further, seeds = None, [], []
    if pool:
        vectors = vectors_of(pool)
        best = np.argsort(-rough_scores(query, pool, vectors), kind="stable")
        seeds = [pool[i] for i in best[:_SEEDS]]
        if query.meaning and query.topic_vector is not None and vectors.any():
            keys = networks.keys(query.topic_vector, vectors, query.meaning)
            further = keys.new()
            if query.topic != query.text:  # Others may have spoken of the person by name.
                further.append(query.meaning.vector)
    pool += gather_more(record, query, nearest, pool, further, seeds)
    if not pool:
        return None
    signals = measure(record, query, pool, keys)
    return Lookup(query, pool, keys, signals, score(networks, signals))
