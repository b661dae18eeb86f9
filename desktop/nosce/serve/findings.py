"""What Nosce adds to a reply, as other programs get it."""

from typing import Any

from nosce.chat import Reply
from nosce.memory import Memory
from nosce.memory.types import by_model, is_users, noting_assistant

_LONGEST_TEXT = 2000


def findings(reply: Reply) -> dict[str, Any]:
    names = ("text", "start", "end", "confidence", "provisional", "doubtful", "support")
    return {
        "confidence": reply.confidence,
        "claims": [{name: getattr(claim, name) for name in names} for claim in reply.claims],
        "recalled": [described(memory, memory.text[:_LONGEST_TEXT]) for memory in reply.recalled],
        "provisional": bool(reply.badge and reply.badge.provisional),
        "warning": reply.warning,
        "notice": reply.notice,
    }


def described(memory: Memory, text: str) -> dict[str, Any]:
    """``text`` is the part of it to give."""
    by = "assistant" if by_model(memory) or noting_assistant(memory) else "other"
    names = ("id", "kind", "time", "source", "speaker")
    fields = {name: getattr(memory, name) for name in names}
    return fields | {"text": text, "by": "user" if is_users(memory) else by}
