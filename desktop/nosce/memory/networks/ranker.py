"""The ranker: a weighted sum of the signals, plus one small hidden layer."""

from typing import Any

import numpy as np

from nosce.memory.columns import Signals
from nosce.memory.networks.layers import Array, Floats, Parameters, linear, random_weights

# No raw cosine is among them: z-scores mean the same with any encoder.
PARTS = {
    "encoder": ("cosine_z", "topic_z", "typical_z"),
    "key network": ("key_z",),
    "keywords": ("bm25_z", "topic_coverage"),
    "neighbours": (
        *(
            f"{place}_{by}"
            for place in ("two_before", "before", "after", "two_after")
            for by in ("topic", "bm25")
        ),
        *("answers", "after_repeat", "window_coverage"),
    ),
    "chat": ("chat_best", "chat_coverage", "opens_chat"),
    "speaker": ("speaker", "first_speaker", "spoken_of_z"),
    "date": ("date", "near_date"),
    "wording": (
        *("length", "says_i", "says_you", "asks", "question", "repeat", "specific"),
        *("time_words", "answers_when"),
    ),
    "role and kind": (
        *("own_words", "of_user", "of_model", "of_reply"),
        *("fact", "self", "document", "summary", "pinned"),
    ),
    "corrections": ("recency", "change_words", "restates", "corrects", "corrected", "inherited"),
}
INPUTS = tuple(name for names in PARTS.values() for name in names)

_HIDDEN = 16


def inputs(signals: Signals) -> Floats:
    """A row for each candidate."""
    return np.stack([signals[name] for name in INPUTS], axis=1).astype(np.float32)


def forward(xp: Any, weights: Parameters, rows: Array) -> Array:
    hidden = xp.tanh(linear(xp, rows, weights["hidden"]) + weights["bias"])
    return (linear(xp, rows, weights["direct"]) + linear(xp, hidden, weights["out"]))[..., 0]


def untrained(rng: np.random.Generator) -> dict[str, Floats]:
    """It adds up the topic's two z-scores."""
    return {
        "direct": np.array([[name in ("topic_z", "bm25_z")] for name in INPUTS], np.float32),
        "hidden": random_weights(rng, len(INPUTS), _HIDDEN),
        "bias": np.zeros(_HIDDEN, np.float32),
        "out": np.zeros((_HIDDEN, 1), np.float32),
    }
