"""The gate between recall and a prompt: nothing relevant means nothing recalled.

Scores are relative to their pool, and even a pool of junk has a best. So the gate reads only the
signals that mean the same in a home of one memory and in one of thousands. Its thresholds come
from tests/benchmarks/relevance.py.
"""

import math
from collections.abc import Sequence

import numpy as np

from nosce.memory.candidates import Candidate
from nosce.memory.query import Query
from nosce.memory.signals import Column, Signals
from nosce.text import words

_COVERAGE_WEIGHT = 0.15
_FIRST_PERSON = {"i", "my", "we", "our"}
_OWN_COVERAGE_WEIGHT = 0.3
_OWN_LIFE_BONUS = 0.04
_LEAST_STRENGTH = 0.26
# The more passages there are, the closer the closest one comes by chance.
_RISE_PER_TENFOLD = 0.02
_LEAST_COVERAGE_ALONE = 0.5
_SHARE_OF_BEST = 0.6


def is_small_talk(text: str) -> bool:
    """Whether a message, such as "Hi!" or "Thanks", neither asks nor mentions anything."""
    return not words.words(text) or not (words.content_words(text) or words.is_question(text))


def admit(
    query: Query, pool: Sequence[Candidate], signals: Signals, scores: Column, passages: int
) -> list[int]:
    """The positions in the pool that belong in a prompt, best first.

    Questions and the model's own words follow the rest, so that they never displace their source.
    """
    strength = signals["closeness"] + _COVERAGE_WEIGHT * signals["coverage"]
    if _FIRST_PERSON & set(words.words(query.text)):
        # "Do I have a pet?" is far from "My dog is called Rex", but few things are about the user.
        own = np.array([c.kind in ("fact", "message") and c.role != "assistant" for c in pool])
        asked = _OWN_LIFE_BONUS * words.is_question(query.text)
        strength = strength + own * (asked + _OWN_COVERAGE_WEIGHT * signals["coverage"])
    least = _LEAST_STRENGTH + _RISE_PER_TENFOLD * math.log10(min(passages, 10_000))
    said = words.terms(query.text)
    echo = np.array([c.kind == "message" and c.terms == said for c in pool])
    # The same question from someone else leads to its answer; from the user, only to a reply.
    others = np.array([c.role == "assistant" or c.speaker is not None for c in pool])
    earlier_asking = (signals["repeat"] > 0) & ~others
    useful = ~echo & ~earlier_asking
    secondary = (signals["question"] + signals["own_words"]) > 0
    if not query.keywords:  # "How are you?" is close to every earlier greeting.
        useful &= ~secondary
    best = strength[useful & ~secondary].max(initial=0)
    close = strength >= max(least, _SHARE_OF_BEST * best)
    worded = signals["coverage"] >= _LEAST_COVERAGE_ALONE
    admitted = np.flatnonzero(useful & np.where(signals["embedded"], close, worded)).tolist()
    # Of copies, a fact is kept before the message that said it.
    distinct: dict[str, int] = {}
    for i in sorted(admitted, key=lambda i: (secondary[i], pool[i].kind == "message")):
        distinct.setdefault(pool[i].terms, i)
    return sorted(distinct.values(), key=lambda i: (secondary[i], -scores[i]))
