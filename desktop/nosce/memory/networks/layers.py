"""Layers written once for two array libraries: ``xp`` is numpy to recall, and torch to train."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any
"""Of numpy or of torch."""
Floats = NDArray[np.float32]
Parameters = Mapping[str, Array]


def linear(xp: Any, inputs: Array, weights: Array) -> Array:
    # numpy's einsum makes no BLAS call, whose threads would spin on the chat model's cores.
    return xp.einsum("...i,ij->...j", inputs, weights)


def softmax(xp: Any, logits: Array) -> Array:
    powers = xp.exp(logits - xp.amax(logits, axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def normalised(inputs: Array) -> Array:
    """To a root mean square of 1."""
    return inputs / ((inputs * inputs).mean(axis=-1, keepdims=True) + 1e-12) ** 0.5


def random_weights(rng: np.random.Generator, inputs: int, outputs: int, shrink: int = 1) -> Floats:
    weights = rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
    weights /= shrink
    return weights
