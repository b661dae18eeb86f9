"""Turns signals into one score for each candidate."""

import numpy as np

from nosce.memory.columns import Column, Signals
from nosce.memory.networks import Networks

_STEP_DOWN = 0.01


def score(networks: Networks, signals: Signals) -> Column:
    """The ranker's; higher is better."""
    scores = networks.scores(signals)
    # A question can match better than any answer does, so it is held just below the best one.
    held = (signals["repeat"] + signals["asks_back"]) > 0
    answers = scores[(signals["question"] == 0) & ~held]
    if not answers.size:
        return scores
    return np.where(held, np.minimum(scores, answers.max() - _STEP_DOWN), scores)


def rank(signals: Signals, scores: Column) -> list[int]:
    """Positions in the pool, best first. Of the query's earlier askings only the closest stays."""
    order = np.lexsort((-signals["bm25"], -signals["cosine"], -scores)).tolist()
    askings = [i for i in order if signals["repeat"][i]]
    askings.sort(key=lambda i: (-signals["cosine"][i], -signals["bm25"][i]))
    surplus = set(askings[1:])
    return [i for i in order if i not in surplus]
