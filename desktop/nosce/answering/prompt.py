"""Puts a question, the conversation so far and what was recalled into one request."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from nosce.engine import Message, Request, Sampling
from nosce.paths import asset_text

_GREEDY = Sampling()


@dataclass(frozen=True)
class Notes:
    """What the model is told along with a question."""

    recalled: tuple[str, ...] = ()


@cache
def _system_message() -> Message:
    # Always sent: without one, some templates inject an identity that the loop would "discover".
    return Message("system", asset_text("resources/prompts/system.txt"))


def build_request(
    question: str,
    *,
    max_tokens: int,
    history: Sequence[Message] = (),
    notes: Notes | None = None,
    sampling: Sampling = _GREEDY,
) -> Request:
    """Notes go beside the question: small models ignore them in the system message."""
    if notes and notes.recalled:
        lines = "\n".join(f"- {note}" for note in notes.recalled)
        question = f"Notes from your memory:\n{lines}\n\n{question}"
    return Request((_system_message(), *history, Message("user", question)), max_tokens, sampling)


def trial_request(prompt: str, max_tokens: int) -> Request:
    """A question in a clean context, with no recall, answered greedily."""
    return build_request(prompt, max_tokens=max_tokens)


def trial_version() -> str:
    """Names the wording around every trial. Evidence holds for one such wording only."""
    wording = "\n".join(message.content for message in trial_request("", 0).messages)
    return hashlib.sha256(wording.encode()).hexdigest()[:8]
