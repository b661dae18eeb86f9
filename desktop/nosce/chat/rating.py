"""Gives a factual reply its badge."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nosce.answering import (
    claim_of,
    declines,
    is_specific,
    short_answer_request,
    signals_of,
)
from nosce.chat.drafting import Draft
from nosce.chat.notes import Note
from nosce.chat.reading import Reading
from nosce.chat.reply import Badge
from nosce.engine import Engine, Priority, PromptTooLong, Request
from nosce.memory import Memory
from nosce.selfmodel import Confidence, Estimate

_DESCRIPTIVE = (
    "This is a description, and my tests cover only answers that turn on a name, a number or a few "
    "words. So I cannot say how likely it is to be right: check anything that matters."
)
_DATED = "What I know stops where my training did, so this may well be out of date."


@dataclass(frozen=True)
class Rating:
    badge: Badge | None = None
    signals: Mapping[str, float] | None = None


def rate(
    question: str,
    reading: Reading,
    request: Request,
    draft: Draft,
    engine: Engine,
    confidence: Confidence,
    cancel: threading.Event | None,
) -> Rating:
    """It runs after the reply, and reads the question from the reply's own cache."""
    claim = claim_of(draft.text, question)
    if claim is None or declines(claim):
        return Rating()
    if reading.kind == "present":
        return Rating(Badge(None, claim, _DATED, provisional=False))
    if not is_specific(claim, question):
        return Rating(Badge(None, claim, _DESCRIPTIVE, provisional=False))
    try:
        [short] = engine.generate(
            [short_answer_request(request)], priority=Priority.CHAT, cancel=cancel
        )
    except PromptTooLong:
        return Rating()
    signals = signals_of(question, draft.completion, short)
    if signals is None or short.finish == "cancelled":
        return Rating()
    estimate = confidence.estimate(question, signals)
    reason = _reason(estimate, signals, short.text.strip(" ."))
    return Rating(Badge(estimate.chance, claim, reason, estimate.provisional), signals)


def memories_of(notes: Sequence[Note]) -> tuple[Memory, ...]:
    return tuple(dict.fromkeys(note.memory for note in notes if note.memory))


def _reason(estimate: Estimate, signals: Mapping[str, float], short: str) -> str:
    parts = []
    if estimate.similar:
        times = "once" if estimate.right == 1 else f"{estimate.right} times"
        parts.append(f"On questions like this I was right {times} in {estimate.similar}.")
    else:
        parts.append("I have not been tested on questions like this.")
    parts.append(f"I gave the least likely word of my answer a chance of {signals['key']:.0%}.")
    if signals["agreement"] == 1:
        parts.append("Asked again for just the answer, I said the same.")
    elif short:
        parts.append(f"Asked again for just the answer, I said “{short}”.")
    if estimate.provisional:
        parts.append("This is a rough guess until I have run more tests on myself.")
    else:
        parts.append(f"The figure is calibrated on {estimate.examples:,} of my graded answers.")
    return " ".join(parts)
