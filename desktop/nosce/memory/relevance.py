"""Whether a hit bears on a message at all, which its rank cannot say: a pool of junk has a best.

``models/train_relevance.py`` fits the weights.
"""

import math
from collections.abc import Iterable, Mapping
from functools import cache

import msgspec
import numpy as np

from nosce.memory.columns import Column, Signals, dots
from nosce.memory.networks import Networks
from nosce.memory.networks.layers import Floats
from nosce.memory.scoring import score
from nosce.memory.signals import BY_MEANING
from nosce.memory.types import Hit
from nosce.paths import asset

SHIPPED = "models/relevance.json"

_OWN = ("closeness", "topic_z", "topic_coverage", "coverage", "window_coverage", "answers")
_CUES = ("speaker", "date", "of_user", "says_i", "length")
_OF_THE_BEST = ("closeness", "topic_coverage", "speaker")
_BEST = 3
_MOST_PASSAGES = 5_000
# One hit has to be this likely. The others then need far less, as a miss costs more than a stray.
LIKELY, POSSIBLE = 0.1, 0.01
# From here a hit is taken to be what a question of fact asks for.
SURE = 0.3
# A sure hit explains its lookalikes away, and a small model would mix them up with it.
_LEAST_OF_BEST = 0.05


def inputs(signals: Signals, scores: Column, passages: int) -> Floats:
    """A row for each candidate: its own signals, and those of the pool's best statements."""
    states = (signals["question"] + signals["own_words"]) == 0
    best = np.lexsort((-scores, ~states))[:_BEST]
    behind = np.minimum(scores - scores[best[0]], 0)
    shared = [math.log10(min(passages, _MOST_PASSAGES))]
    shared += [signals[name][best].max() for name in _OF_THE_BEST]
    own = [scores, behind, *(signals[name] for name in (*_OWN, *_CUES))]
    return np.stack([*own, *(np.full(len(scores), each) for each in shared)], 1).astype(np.float32)


def chances(signals: Signals, scores: Column, passages: int, networks: Networks) -> Column:
    """For each candidate, the chance that a reply needs it."""
    found = forward(_shipped()["by meaning"], inputs(signals, scores, passages))
    if signals["embedded"].all():
        return found
    # One that awaits its embedding would lose to any that has one, so it is judged as if none had.
    blind = signals | {name: np.zeros(len(scores)) for name in BY_MEANING}
    by_keywords = forward(
        _shipped()["by keywords"], inputs(blind, score(networks, blind), passages)
    )
    return np.where(signals["embedded"] > 0, found, by_keywords)


def forward(weights: Mapping[str, Floats], rows: Floats) -> Column:
    hidden = np.tanh(dots(rows, weights["hidden"]) + weights["bias"]).astype(np.float32)
    return np.asarray(1 / (1 + np.exp(-(dots(hidden, weights["out"]) + weights["offset"]))))


def admit(hits: Iterable[Hit], likely: float = LIKELY) -> list[Hit]:
    """Those that belong in a prompt, in their order. Of copies, the first."""
    kept: dict[tuple[str | None, str], Hit] = {}
    for hit in hits:
        if hit.relevance >= POSSIBLE:
            kept.setdefault((hit.memory.speaker, hit.passage.casefold().rstrip(" .!")), hit)
    best = max((hit.relevance for hit in kept.values()), default=0)
    least = best * _LEAST_OF_BEST
    return [hit for hit in kept.values() if hit.relevance >= least] if best >= likely else []


@cache
def _shipped() -> dict[str, dict[str, Floats]]:
    return {
        name: {part: np.array(values, np.float32) for part, values in weights.items()}
        for name, weights in msgspec.json.decode(asset(SHIPPED).read_bytes()).items()
    }
