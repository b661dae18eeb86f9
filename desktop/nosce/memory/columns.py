"""Signals as arrays, with a number for each candidate."""

import numpy as np
from numpy.typing import NDArray

from nosce.memory.encoder import Vectors

Column = NDArray[np.float64]
Signals = dict[str, Column]
"""By name. docs/architecture/memory.md lists them."""

# Among two or three candidates the least difference would otherwise make a full z-score.
LEAST_COSINE_SPREAD = 0.01
LEAST_BM25_SPREAD = 1.0


def z_scores(values: Column, least_spread: float, known: NDArray[np.bool_] | None = None) -> Column:
    """Values that are not ``known`` get 0."""
    known = np.ones(len(values), bool) if known is None else known
    if not known.any():
        return np.zeros(len(values))
    spread = max(float(values[known].std()), least_spread)
    return np.where(known, (values - float(values[known].mean())) / spread, 0.0)


def dots(vectors: Vectors | NDArray[np.int8], others: Vectors) -> Column:
    """Each vector's product with one other, or with each of several."""
    # Not `@`: a BLAS call leaves its threads spinning on the cores that llama.cpp needs next.
    return np.asarray(np.einsum("ij,...j->i...", vectors, others), float)


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), np.float32)
