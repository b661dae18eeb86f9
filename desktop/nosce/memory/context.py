"""Signals that a passage gets from others: its neighbours, its chat, and later corrections."""

from collections.abc import Sequence

import numpy as np

from nosce.memory.candidates import TURNS, Candidate
from nosce.memory.columns import Column, Signals, dots
from nosce.memory.encoder import Vectors

_PLACES = dict(zip(TURNS, ("two_before", "before", "after", "two_after"), strict=True))
_RESTATABLE = 8
# The centred cosine from which two statements count as wholly on one subject.
_ALIKE = 0.3


def of_chats(pool: Sequence[Candidate], signals: Signals, shares: Column) -> Signals:
    """An answer often lacks the words of the question before it, and of the news before that.

    ``shares`` gives each passage (row) the weights of the keywords (columns) that it holds.
    """
    # Only what beats the pool's mean counts, so a turn that is missing is like one that is poor.
    meaning, keywords = (np.maximum(signals[name], 0) for name in ("topic_z", "bm25_z"))
    strength = meaning + keywords
    best = {pool[i].memory_id: i for i in np.argsort(strength, kind="stable").tolist()}
    places = np.array([[best.get(id or 0, -1) for id in c.neighbours] for c in pool]).T
    result: Signals = {}
    window = shares
    for turn, place in zip(TURNS, places, strict=True):
        there = place >= 0
        result[f"{_PLACES[turn]}_topic"] = meaning[place] * there
        result[f"{_PLACES[turn]}_bm25"] = keywords[place] * there
        if turn == -1:
            result["answers"] = (strength * signals["asks"] * (1 - signals["repeat"]))[
                place
            ] * there
            result["after_repeat"] = signals["repeat"][place] * there
        window = np.maximum(window, shares[place] * there[:, None])
    # A memory outside any chat is a chat of its own.
    _, chat = np.unique([c.chat_id or -c.memory_id for c in pool], return_inverse=True)
    chat_best, chat_shares = np.zeros(len(pool)), np.zeros_like(shares)
    np.maximum.at(chat_best, chat, strength)
    np.maximum.at(chat_shares, chat, shares)
    return result | {
        "window_coverage": window.sum(axis=1),
        "chat_best": chat_best[chat],
        "chat_coverage": chat_shares[chat].sum(axis=1),
        "opens_chat": np.array([bool(c.chat_id) and not c.neighbours[0] for c in pool], float),
    }


def of_time(pool: Sequence[Candidate], signals: Signals, centred: Vectors) -> Signals:
    """How far a passage looks like the correction of a good match, or like the one corrected.

    All are 0 for a question about the past, to which an old answer is as good as a new one.
    """
    age_rank = np.argsort(np.lexsort(([c.memory_id for c in pool], [c.moment for c in pool])))
    states = (signals["question"] + signals["own_words"]) == 0
    states &= signals["asks_now"] > 0
    rough = np.where(states, signals["topic_z"] + signals["bm25_z"], -np.inf)
    matches = [i for i in np.argsort(-rough).tolist()[:_RESTATABLE] if states[i]]
    voices = np.array([f"{c.speaker} {c.kind in ('self', 'belief')} {c.noted}" for c in pool])

    def likeness(later: list[int], earlier: list[int]) -> Column:
        """Of statements in one voice; 0 where the row's did not come after the column's."""
        follows = age_rank[later, None] > age_rank[earlier]
        follows &= voices[later, None] == voices[earlier]
        return np.maximum(dots(centred[later], centred[earlier]), 0) * follows

    restates, corrects, corrected, inherited = np.zeros((4, len(pool)))
    if stated := np.flatnonzero(states).tolist():
        weights = np.exp(rough - rough.max())
        restates[stated] = (likeness(stated, matches) * weights[matches]).max(axis=1)
        changes = [i for i in stated if signals["change_words"][i]]
        # A change can only be to the one earlier statement that it most resembles.
        for new, row in zip(changes, likeness(changes, stated), strict=True):
            old = stated[row.argmax()]
            corrects[new] = min(row.max() / _ALIKE, 1) * weights[old]
            corrected[old] = max(corrected[old], corrects[new])
            inherited[new] = corrects[new] * max(rough[old] - rough[new], 0)
    return {
        "recency": ((age_rank + 0.5) / len(pool) - 0.5) * signals["asks_now"],
        "restates": restates,
        "corrects": corrects,
        "corrected": corrected,
        "inherited": inherited,
    }
