"""Puts a question, the conversation so far and what was recalled into one request."""

import hashlib
from collections.abc import Sequence
from typing import Literal

from nosce.answering.voice import Portrait, chat_system, with_conduct, with_wishes
from nosce.engine import Message, Request, Sampling
from nosce.paths import asset_text

_GREEDY = Sampling()
_BARE = Portrait()

Layout = Literal["after", "first", "own"]
"""Notes follow a message or come first, in other words where it asks about the user's own life."""


def build_request(
    question: str,
    *,
    max_tokens: int,
    history: Sequence[Message] = (),
    notes: Sequence[str] = (),
    portrait: Portrait = _BARE,
    sampling: Sampling = _GREEDY,
    system: str | None = None,
    layout: Layout = "after",
    wishes: Sequence[str] = (),
    remarks: Sequence[str] = (),
) -> Request:
    """With neither a ``system`` message nor a ``portrait``, it has a trial's system message."""
    # Always sent: without one, some templates inject an identity that the loop would "discover".
    if system is None:
        trial = portrait == _BARE
        system = asset_text("resources/prompts/system.txt") if trial else chat_system(portrait)
    turn = "\n\n".join([with_notes(question, notes, layout), *(f"({r})" for r in remarks)])
    turn = with_wishes(with_conduct(turn, portrait), wishes)
    messages = (Message("system", system), *history, Message("user", turn))
    return Request(messages, max_tokens, sampling)


def with_notes(question: str, notes: Sequence[str], layout: Layout = "after") -> str:
    """Notes go beside the message as typed: small models ignore them in the system message."""
    lines = "\n".join(f"- {note}" for note in notes)
    template = asset_text(f"resources/prompts/notes-{layout}.txt")
    return template.format(message=question, notes=lines) if notes else question


def trial_request(prompt: str, max_tokens: int) -> Request:
    """A question in a clean context, with no recall, answered greedily."""
    return build_request(prompt, max_tokens=max_tokens)


def trial_version(thinking_budget: int = 0) -> str:
    """Names the wording around every trial, and any thinking. Evidence holds for one such only."""
    wording = "\n".join(message.content for message in trial_request("", 0).messages)
    version = hashlib.sha256(wording.encode()).hexdigest()[:8]
    return f"think{thinking_budget}:{version}" if thinking_budget else version
