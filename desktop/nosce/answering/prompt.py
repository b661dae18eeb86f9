"""Puts a question, the conversation so far and what was recalled into one request."""

import hashlib
from collections.abc import Sequence

from nosce.answering.notes import with_notes
from nosce.answering.voice import Portrait, system_text, with_conduct
from nosce.engine import Message, Request, Sampling

_GREEDY = Sampling()
_BARE = Portrait()


def build_request(
    question: str,
    *,
    max_tokens: int,
    history: Sequence[Message] = (),
    notes: Sequence[str] = (),
    portrait: Portrait = _BARE,
    sampling: Sampling = _GREEDY,
) -> Request:
    turn = with_conduct(with_notes(question, notes), portrait)
    messages = (Message("system", system_text(portrait)), *history, Message("user", turn))
    return Request(messages, max_tokens, sampling)


def trial_request(prompt: str, max_tokens: int) -> Request:
    """A question in a clean context, with no recall, answered greedily."""
    return build_request(prompt, max_tokens=max_tokens)


def trial_version(thinking_budget: int = 0) -> str:
    """Names the wording around every trial, and any thinking. Evidence holds for one such only."""
    wording = "\n".join(message.content for message in trial_request("", 0).messages)
    version = hashlib.sha256(wording.encode()).hexdigest()[:8]
    return f"think{thinking_budget}:{version}" if thinking_budget else version
