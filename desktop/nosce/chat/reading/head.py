"""A classifier on embeddings: kernel ridge regression over the examples.

A text scores by its likeness to each example, so one that is like none of them scores nothing.
Likeness counts shared words too, as an encoder hardly tells "my name" from "your name".
"""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from nosce.memory.columns import Column, dots, unit
from nosce.memory.encoder import Vectors
from nosce.text import words

_RIDGE = 0.1
_WORDS_AT_EACH_END = 24
_BYTE = 127
_LETTERS = 4


@dataclass(frozen=True)
class Head:
    """Only arrays, so that it can be saved. ``examples`` and ``weights`` have a row for each.

    ``terms`` is the sorted hashes of the examples' words, and ``owners`` has the row of each.
    """

    kinds: NDArray[np.str_]
    centre: Vectors
    spread: Vectors
    examples: NDArray[np.int8]
    terms: NDArray[np.uint32]
    owners: NDArray[np.int32]
    weights: NDArray[np.float16]

    _SHARE_OF_WORDS: ClassVar[float] = 0.35
    _SHARPNESS: ClassVar[float] = 2.0

    @classmethod
    def fit(cls, examples: Mapping[str, Collection[str]], vectors: Vectors) -> "Head":
        """``examples`` gives each text its kinds."""
        return solved(*cls.unfitted([*examples], vectors), [*examples.values()], _RIDGE)

    @classmethod
    def unfitted(cls, texts: Sequence[str], vectors: Vectors) -> tuple["Head", Vectors]:
        """With the likeness of each example to each: 600 MB for 12,000."""
        centre, spread = vectors.mean(axis=0), vectors.std(axis=0) + np.float32(1e-6)
        standard = (vectors - centre) / spread
        examples = np.rint(standard / abs(standard).max(axis=1, keepdims=True) * _BYTE)
        terms = [cls._hashes(text) for text in texts]
        owners = np.repeat(np.arange(len(texts), dtype=np.int32), [len(each) for each in terms])
        order = np.argsort(hashes := np.concatenate(terms), kind="stable")
        parts = (centre, spread, examples.astype(np.int8), hashes[order], owners[order])
        blank = cls(np.empty(0, np.str_), *parts, np.empty(0, np.float16))
        units = unit(blank.examples.astype(np.float32))
        kernel = units @ units.T
        for row, its_terms in zip(kernel, terms, strict=True):
            row[:] = blank._likeness(row, its_terms)
        return blank, kernel

    def scores(self, text: str, vector: Vectors) -> dict[str, float]:
        return self.weighed(self.likeness(text, vector))

    def likeness(self, text: str, vector: Vectors) -> Vectors:
        """To each example."""
        cosines = dots(self.examples, self.unit(vector)) / self._lengths
        return self._likeness(cosines, self._hashes(text))

    def weighed(self, likeness: Vectors) -> dict[str, float]:
        scores = dots(self._weights_by_kind, likeness)
        return dict(zip(self.kinds.tolist(), scores.tolist(), strict=True))

    def unit(self, vectors: Vectors) -> Vectors:
        """As seen from the examples' centre, where unrelated texts are at right angles."""
        return unit((vectors - self.centre) / self.spread)

    def _likeness(self, cosines: Vectors | Column, terms: NDArray[np.uint32]) -> Vectors:
        starts, ends = (self.terms.searchsorted(terms, side) for side in ("left", "right"))
        owners = np.concatenate([self.owners[a:b] for a, b in zip(starts, ends, strict=True)])
        shared = np.bincount(owners, minlength=len(cosines)) / np.sqrt(len(terms) * self._sizes)
        blend = (1 - self._SHARE_OF_WORDS) * cosines + self._SHARE_OF_WORDS * shared
        likeness: Vectors = np.exp(self._SHARPNESS * (blend - 1), dtype=np.float32)
        return likeness

    @classmethod
    def _hashes(cls, text: str) -> NDArray[np.uint32]:
        """Of the terms in the words at its two ends."""
        said = words.terms(text).split() or [""]
        del said[_WORDS_AT_EACH_END:-_WORDS_AT_EACH_END]
        return np.array(sorted({zlib.crc32(term.encode()) for term in cls._terms(said)}), np.uint32)

    @staticmethod
    def _terms(said: Sequence[str]) -> set[str]:
        """The words and their pairs, the first of which marks the opening word."""
        return {*said, *map(" ".join, pairwise(["", *said]))}

    @cached_property
    def _lengths(self) -> Column:
        squares = np.einsum("ij,ij->i", self.examples, self.examples, dtype=np.int32)
        return np.asarray(np.sqrt(np.maximum(squares, 1)), float)

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.owners)

    @cached_property
    def _weights_by_kind(self) -> Vectors:
        return np.ascontiguousarray(self.weights.T, np.float32)


class LetterHead(Head):
    """For many kinds with few examples each: runs of letters let a word count for its relatives."""

    _SHARE_OF_WORDS = 0.5
    _SHARPNESS = 1.0

    @staticmethod
    def _terms(said: Sequence[str]) -> set[str]:
        spaced = (f" {word} " for word in said)
        runs = {
            w[at : at + _LETTERS] for w in spaced for at in range(max(len(w) - _LETTERS, 0) + 1)
        }
        return runs | set(map(" ".join, pairwise(said)))


def solved(head: Head, kernel: Vectors, kinds: Sequence[Collection[str]], ridge: float) -> Head:
    """The head with its weights. It overwrites the kernel."""
    from scipy.linalg import solve  # type: ignore[import-untyped]

    names = sorted({kind for each in kinds for kind in each})
    wanted = np.array([[name in each for name in names] for each in kinds], np.float32)
    kernel[np.diag_indices(len(kinds))] += ridge
    weights = solve(kernel.T, wanted, assume_a="pos", overwrite_a=True)
    return replace(head, kinds=np.array(names), weights=weights.astype(np.float16))
