"""Signals that a passage gets from others: its neighbours, its chat, and later corrections."""

from collections.abc import Sequence

import numpy as np

from nosce.memory.candidates import TURNS, Candidate
from nosce.memory.columns import Column, Signals, dots
from nosce.memory.encoder import Vectors

_PLACES = dict(zip(TURNS, ("two_before", "before", "after", "two_after"), strict=True))
_CORRECTABLE = 8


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
    matches = [i for i in np.argsort(-rough, kind="stable")[:_CORRECTABLE] if states[i]]
    voices = np.array([f"{c.speaker} {c.kind in ('self', 'belief')}" for c in pool])
    follows = states[:, None] & (age_rank[:, None] > age_rank[matches])
    follows &= voices[:, None] == voices[matches]
    likeness = np.maximum(dots(centred, centred[matches]), 0) * follows
    changes = likeness * signals["change_words"][:, None]
    weights = np.exp(rough[matches] - rough[matches].max(initial=0))
    corrected = np.zeros(len(pool))
    corrected[matches] = changes.max(axis=0, initial=0) * weights
    return {
        "recency": ((age_rank + 0.5) / len(pool) - 0.5) * signals["asks_now"],
        "restates": (likeness * weights).max(axis=1, initial=0),
        "corrects": (changes * weights).max(axis=1, initial=0),
        "corrected": corrected,
    }
