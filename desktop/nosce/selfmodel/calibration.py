"""Turns a reply's signals into the chance that it is right: Bayesian logistic regression."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

Signals = Mapping[str, float]

# How far one kind of question may differ from the rest, in log-odds.
_LOCAL_SPREAD = 1.0
_NEWTON_STEPS = 12


@dataclass(frozen=True)
class Scale:
    """``prior`` is where the weights start, and ``spread`` how far evidence may well move them.

    ``tests/benchmarks/signals.py`` fits the priors. Signals count only if they have ``needs``.
    """

    needs: str
    features: Callable[[Signals], list[float]]
    prior: tuple[float, ...]
    spread: tuple[float, ...]

    def fit(self, rows: Array, outcomes: Array, weights: Array) -> Array:
        """The most probable coefficients. With no examples, they are the prior's."""
        offsets, prior = np.zeros(len(rows)), np.array(self.prior)
        return _most_probable(rows, outcomes, weights, offsets, prior, np.array(self.spread))


def _of_an_answer(signals: Signals) -> list[float]:
    return [
        1.0,
        log_odds(signals["key"]),
        log_odds(signals["fluency"]),
        signals["agreement"] * signals["short_key"],
        signals["empty"],
        signals["short"],
        log_odds(signals.get("overall", signals["key"])),  # A released record has none.
    ]


def _of_a_claim(signals: Signals) -> list[float]:
    return [1.0, *(log_odds(signals[name]) for name in ("unrivalled", "overall", "fluency"))]


ANSWER = Scale(
    "agreement",
    _of_an_answer,
    prior=(-1.32, 0.13, 0.83, 2.06, -2.07, 0.85, 0.27),
    spread=(0.5, 0.1, 0.2, 0.5, 0.5, 0.5, 0.1),
)
"""For the one answer that a question wants, which is asked for a second time."""
CLAIM = Scale("overall", _of_a_claim, (-0.69, 0.39, 0.23, 0.87), (0.5, 0.1, 0.1, 0.2))
"""For any claim, from the reply's own tokens."""
# These two start from a guess, which evidence moves quickly.
WORDED_ANSWER = Scale(
    "agreement", lambda s: [1.0, s["agreement"], s["empty"]], (-1.0, 1.5, -2.0), (1.0, 1.0, 1.0)
)
"""For an answer whose tokens' probabilities are not known."""
WORDED_CLAIM = Scale("flat", lambda _: [1.0], (0.0,), (1.0,))
"""For such a claim, which has only the record on similar questions to go by."""


def of_answers(signals: Signals) -> Scale:
    return ANSWER if "short" in signals else WORDED_ANSWER


def local_shift(predicted: Array, outcomes: Array, weights: Array) -> float:
    """How much better than predicted some similar examples did, in log-odds."""
    ones = np.ones((len(outcomes), 1))
    spread = np.array([_LOCAL_SPREAD])
    return float(_most_probable(ones, outcomes, weights, predicted, np.zeros(1), spread)[0])


def chance(odds: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(odds) / 2))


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


def log_odds(probability: float) -> float:
    clipped = min(max(probability, 0.001), 0.99)
    return float(np.log(clipped / (1 - clipped)))
