"""Turns a reply's signals into the chance that it is right: Bayesian logistic regression."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Where the weights start, in the order of ``features``: a fit to the starter model's trials.
_PRIOR = np.array([-0.9, 0.55, 0.4, 2.2, -2.2, 0.15])
# How far a model's own evidence can be expected to move them.
_PRIOR_SPREAD = np.array([0.5, 0.2, 0.2, 0.5, 0.5, 0.5])
FEATURES = len(_PRIOR)
# How far one kind of question may differ from the rest, in log-odds.
_LOCAL_SPREAD = 1.0
_NEWTON_STEPS = 12


def features(signals: Mapping[str, float]) -> Array:
    return np.array(
        [
            1.0,
            _log_odds(signals["key"]),
            _log_odds(signals["fluency"]),
            signals["agreement"] * signals["short_key"],
            signals["empty"],
            signals["numeric"],
        ]
    )


def fit(rows: Array, outcomes: Array, weights: Array) -> Array:
    """The most probable coefficients. With no examples, they are the prior's."""
    offsets = np.zeros(len(rows))
    return _most_probable(rows, outcomes, weights, offsets, _PRIOR, _PRIOR_SPREAD)


def local_shift(log_odds: Array, outcomes: Array, weights: Array) -> float:
    """How much better than predicted some similar examples did, in log-odds."""
    ones = np.ones((len(outcomes), 1))
    spread = np.array([_LOCAL_SPREAD])
    return float(_most_probable(ones, outcomes, weights, log_odds, np.zeros(1), spread)[0])


def chance(log_odds: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(log_odds) / 2))


def _most_probable(
    rows: Array, outcomes: Array, weights: Array, offsets: Array, prior: Array, spread: Array
) -> Array:
    precision, estimate = 1 / spread**2, prior.copy()
    for _ in range(_NEWTON_STEPS):
        predicted = chance(rows @ estimate + offsets)
        slope = rows.T @ (weights * (outcomes - predicted)) - precision * (estimate - prior)
        curvature = (rows.T * weights * predicted * (1 - predicted)) @ rows + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        estimate += step / max(1.0, np.abs(step).max())  # Full steps can overshoot and diverge.
    return estimate


def _log_odds(probability: float) -> float:
    clipped = min(max(probability, 0.001), 0.99)
    return float(np.log(clipped / (1 - clipped)))
