"""The look-up that ignores the message: what the model is told of itself at every reply."""

import textwrap

from nosce.answering import Portrait
from nosce.chat.identity.abilities import weightiest
from nosce.chat.identity.contradictions import against_trials
from nosce.memory import Memories, Memory
from nosce.selfmodel import Belief, Beliefs

_FACTS = ("nature", "body", "offline")
_FINDINGS = 2
_STATEMENTS = 8
_LONGEST = 240
_ALL_STATEMENTS = 720


def self_portrait(beliefs: Beliefs, memories: Memories) -> tuple[Portrait, tuple[Memory, ...]]:
    """The portrait, of at most about 2,000 characters, and the memories in it."""
    held, facts = beliefs.all(), beliefs.facts()
    settled = [belief for belief in held if belief.grade == "measured" and belief.settled]
    shown = [facts[name] for name in _FACTS if name in facts] + weightiest(settled)[:_FINDINGS]
    told = _self_statements(memories, settled)
    portrait = Portrait(
        identity=tuple(clipped(belief.statement) for belief in shown),
        conduct=tuple(clipped(memory.text) for memory in told),
    )
    return portrait, (*memories.many([belief.memory_id for belief in shown]), *told)


def clipped(text: str) -> str:
    start = text[: 2 * _LONGEST]
    by_words = textwrap.shorten(start, _LONGEST, placeholder="…")
    return by_words if len(by_words) > 1 else start.strip()[:_LONGEST]


def _self_statements(memories: Memories, settled: list[Belief]) -> list[Memory]:
    """The pinned and the newest that fit, oldest first, so that a later one has the last word."""
    candidates = [
        memory
        for pinned in (True, False)
        for memory in memories.browse(
            kinds=("self",), sources=("user",), pinned=pinned, limit=2 * _STATEMENTS
        )
    ]
    chosen: list[Memory] = []
    room = _ALL_STATEMENTS
    for memory in candidates:
        text = clipped(memory.text)
        if len(chosen) < _STATEMENTS and len(text) <= room and not against_trials(text, settled):
            chosen.append(memory)
            room -= len(text)
    return sorted(chosen, key=lambda memory: int(memory.id))
