"""Makes a prompt fit the model's context, with room to reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nosce.engine import Engine, Message, PromptTooLong, Request

# Old turns go several at a time, so the cached prefix holds for the next few replies.
_DROP_TOGETHER = 6


@dataclass(frozen=True)
class Fitted:
    """A request that holds the last ``turns`` of the history and the first ``notes``."""

    request: Request
    turns: int
    notes: int


def fit(
    engine: Engine,
    build: Callable[[Sequence[Message], Sequence[str]], Request],
    history: Sequence[Message],
    notes: Sequence[str],
) -> Fitted:
    """Leave out the oldest turns, and then the last notes. The question itself is never cut."""
    context = engine.info.context
    limit = context - min(build([], []).max_tokens, context // 4)

    def size(start: int, kept_notes: int) -> int:
        return engine.count_tokens(build(history[start:], notes[:kept_notes]).messages)

    kept = len(notes)
    while (alone := size(len(history), kept)) > limit:
        if not kept:
            raise PromptTooLong(
                f"The message is too long: it makes a prompt of {alone:,} tokens, and there is "
                f"room for {limit:,}. Shorten it, or raise the context size in Settings."
            )
        kept -= 1
    start = len(history)
    for earlier in reversed(range(0, len(history), _DROP_TOGETHER)):
        if size(earlier, kept) > limit:
            break
        start = earlier
    if start == len(history):  # Not even the last group fits whole; part of it may.
        while start and size(start - 1, kept) <= limit:
            start -= 1
    return Fitted(build(history[start:], notes[:kept]), len(history) - start, kept)
