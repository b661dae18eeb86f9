"""The key network: a transformer that reads a query and its nearest passages, and emits keys.

Its tokens are the query, the neighbours, and one for each key that it may emit. A key is the query
plus a signed mix of the neighbours, so it can follow a lead that only a neighbour holds, or turn
away from what is already found. Each key has a share, and one with a small share is not emitted.
The first key is always the query itself, which leaves the others to find what it does not.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nosce.memory.columns import Column, dots, unit
from nosce.memory.encoder import Vectors
from nosce.memory.networks.layers import (
    Array,
    Floats,
    Parameters,
    linear,
    normalised,
    random_weights,
    softmax,
)
from nosce.memory.query import Meaning

NEIGHBOURS = 10
SHARPNESS = 60.0
"""Turns cosines into logits."""

_SLOTS = 4
_WIDTH = 32
_HEADS = 4
_LAYERS = 2
_LEAST_SHARE = 0.1
_SAME = 0.995


@dataclass(frozen=True)
class Reading:
    """What the network reads: the query, then its neighbours, as seen from the encoder's centres.

    Where there are too few neighbours, the rest are zeros.
    """

    query: Vectors
    tokens: Vectors


@dataclass(frozen=True)
class Keys:
    """Unit vectors, with shares that add up to 1."""

    reading: Reading
    vectors: Vectors
    shares: Floats

    def new(self) -> list[Vectors]:
        """Those worth a look-up: not all but the same as the query or as each other."""
        kept = [self.reading.query]
        for key in self.vectors:
            if dots(np.array(kept), key).max() < _SAME:
                kept.append(key)
        return kept[1:]

    def similarity(self, vectors: Vectors) -> Column:
        """A soft maximum of the cosines to the keys, each counted from its mean in the pool."""
        cosines = dots(vectors, self.vectors)
        powers = np.exp(SHARPNESS * (cosines - cosines.mean(axis=0)))
        return np.asarray(np.log((powers * self.shares).sum(axis=1)) / SHARPNESS)


def read(query: Vectors, pool: Vectors, meaning: Meaning) -> Reading:
    pool = pool[np.any(pool, axis=1)]
    nearest = pool[np.argsort(-dots(pool, query), kind="stable")[:NEIGHBOURS]]
    tokens = np.zeros((1 + NEIGHBOURS, len(query)), np.float32)
    tokens[0] = query - meaning.query_centre
    tokens[1 : 1 + len(nearest)] = nearest - meaning.passage_centre
    return Reading(query, tokens)


def emit(weights: Parameters | None, reading: Reading) -> Keys:
    """With no weights, the one key is the query."""
    if weights is None:
        return Keys(reading, reading.query[None], np.ones(1, np.float32))
    [keys], [shares] = forward(np, weights, reading.query[None], reading.tokens[None])
    kept = shares >= _LEAST_SHARE
    kept[0] = True
    return Keys(reading, unit(keys[kept]), shares[kept] / shares[kept].sum())


def forward(xp: Any, weights: Parameters, queries: Array, tokens: Array) -> tuple[Array, Array]:
    """For a batch of readings, every slot's key and share."""
    directions = normalised(tokens)
    cosines = xp.einsum("bid,bjd->bij", directions, directions) / tokens.shape[-1]
    state = linear(xp, directions, weights["content"]) + linear(xp, cosines, weights["geometry"])
    state = xp.concatenate([state, 0 * state[:, :_SLOTS]], axis=1) + weights["places"]
    for layer in range(_LAYERS):
        state = state + _attention(xp, weights, layer, normalised(state))
        hidden = linear(xp, normalised(state), weights[f"expand{layer}"])
        state = state + linear(xp, hidden * (hidden > 0), weights[f"contract{layer}"])
    state = normalised(state)
    read, slots = state[:, :-_SLOTS], state[:, -_SLOTS:]
    mix = xp.einsum("bsw,btw->bst", linear(xp, slots, weights["mix"]), read) / _WIDTH
    moves = xp.einsum("bst,btd->bsd", mix, tokens)
    keys = queries[:, None] + xp.concatenate([0 * moves[:, :1], moves[:, 1:]], axis=1)
    shares = softmax(xp, linear(xp, slots, weights["share"])[..., 0])
    return normalised(keys) / keys.shape[-1] ** 0.5, shares


def _attention(xp: Any, weights: Parameters, layer: int, state: Array) -> Array:
    batch, length, _ = state.shape
    heads = linear(xp, state, weights[f"attend{layer}"]).reshape(batch, length, 3, _HEADS, -1)
    logits = xp.einsum("bihd,bjhd->bhij", heads[:, :, 0], heads[:, :, 1]) / heads.shape[-1] ** 0.5
    mixed = xp.einsum("bhij,bjhd->bihd", softmax(xp, logits), heads[:, :, 2])
    return linear(xp, mixed.reshape(batch, length, _WIDTH), weights[f"merge{layer}"])


def untrained(rng: np.random.Generator, dimension: int) -> dict[str, Floats]:
    """The identity: with a ``mix`` of zero, every key is the query."""
    weights: dict[str, Floats] = {
        "content": random_weights(rng, dimension, _WIDTH, shrink=10),
        "geometry": random_weights(rng, 1 + NEIGHBOURS, _WIDTH),
        "places": rng.normal(0, 0.5, (1 + NEIGHBOURS + _SLOTS, _WIDTH)).astype(np.float32),
        "mix": np.zeros((_WIDTH, _WIDTH), np.float32),
        "share": np.zeros((_WIDTH, 1), np.float32),
    }
    for layer in range(_LAYERS):
        weights[f"attend{layer}"] = random_weights(rng, _WIDTH, 3 * _WIDTH)
        weights[f"merge{layer}"] = random_weights(rng, _WIDTH, _WIDTH, shrink=2)
        weights[f"expand{layer}"] = random_weights(rng, _WIDTH, 2 * _WIDTH)
        weights[f"contract{layer}"] = random_weights(rng, 2 * _WIDTH, _WIDTH, shrink=2)
    return weights
