"""Judges what a later sentence does to an earlier one: kernel ridge regression over pairs.

Two pairs are alike if their sentences stand to each other in the same way, and the more so if their
later sentences are worded alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nosce.chat.reading.head import Head, solved
from nosce.chat.reading.senses import MATTERS, Sense
from nosce.memory.encoder import Vectors
from nosce.text import clauses, words

_SHARPNESS = 0.02
_WEIGHT_OF_MATTERS = 5
_WEIGHT_OF_WORDING = 2
_RIDGE = 0.3
_MEASURES = 11


@dataclass(frozen=True)
class PairHead:
    """``later`` has the examples' later sentences and the weights, and ``pairs`` their traits."""

    later: Head
    pairs: Vectors
    scale: Vectors

    @classmethod
    def fit(cls, pairs: Sequence[tuple[Sense, Sense]], kinds: Sequence[str]) -> "PairHead":
        texts, traits = [b.text for _, b in pairs], np.array([_traits(*each) for each in pairs])
        scale = np.full(traits.shape[1], _WEIGHT_OF_MATTERS, np.float32)
        scale[:_MEASURES] = 1 / (traits[:, :_MEASURES].std(axis=0) + 1e-6)
        later, wording = Head.unfitted(texts, np.array([b.vector for _, b in pairs]))
        blank = cls(later, traits * scale, scale)
        kernel = np.array([*map(blank._likeness, traits, wording)])
        return cls(solved(later, kernel, [[kind] for kind in kinds], _RIDGE), blank.pairs, scale)

    def scores(self, earlier: Sequence[Sense], later: Sense) -> list[dict[str, float]]:
        wording = self.later.likeness(later.text, later.vector)
        return [self.later.weighed(self._likeness(_traits(e, later), wording)) for e in earlier]

    def _likeness(self, traits: Vectors, wording: Vectors) -> Vectors:
        distances = np.square(self.pairs - traits * self.scale).sum(axis=1)
        likeness: Vectors = np.exp(-_SHARPNESS * distances) * (1 + _WEIGHT_OF_WORDING * wording)
        return likeness


def _traits(earlier: Sense, later: Sense) -> Vectors:
    """Some measures, and then how far both are on each matter."""
    old, new = words.stems(earlier.text), words.stems(later.text)
    parts = [clauses.split(each.text) for each in (earlier, later)]
    matters = [np.clip([each[m] for m in (*MATTERS, "wish")], 0, 1) for each in (earlier, later)]
    measures = (
        earlier.cosine(later),
        len(old & new) / max(len(old), 1),
        len(old & new) / max(len(new), 1),
        np.sqrt((matters[0] * matters[1]).sum()),
        later["withdraws"],
        later["passing"] + later["world"],
        earlier["several"],
        np.log1p(len(old - new)),
        np.log1p(len(new - old)),
        len(parts[0]) > 1,
        any(each.negated for each in parts[0]) != any(each.negated for each in parts[1]),
    )
    return np.array([*measures, *np.sqrt(matters[0] * matters[1])], np.float32)
