"""How one message is put to the model, and how its reply is checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from nosce.chat.identity import fiction, human
from nosce.chat.identity.check import Check
from nosce.chat.identity.grounds import Grounds, grounds_for
from nosce.chat.identity.portrait import self_statements
from nosce.chat.identity.text import clipped
from nosce.chat.identity.topics import Kind, Topic, topic_of
from nosce.memory import Memories, Memory, Recall
from nosce.paths import asset_text
from nosce.selfmodel import Beliefs

_MAX_TOKENS = 160
_AS_A_MODEL = "As a language model, I"
_NOT_A_PERSON = ("", _AS_A_MODEL, "Being a computer program, I")
_IN_CHARACTER = "(In character) Well,"
_FROM_THE_RECORD = "My record says: I"
_WHAT_IT_IS = Topic("facts", ("name", "nature", "body", "life"))
_CONFIDES = re.compile(r"\s*(?:I|My)\b[^?\n]{0,200}", re.IGNORECASE)


@dataclass(frozen=True)
class Stance:
    """``question`` stands in for the message, and holds the memories in ``grounds``.

    Each attempt's reply starts with the next of ``prefills``, until one has no ``fault``.
    """

    about_self: bool
    question: str
    grounds: tuple[Memory, ...] = ()
    prefills: tuple[str, ...] = ("",)
    max_tokens: int | None = None
    _check: Check | None = field(default=None, repr=False)
    _playing: bool = field(default=False, repr=False)

    def fault(self, reply: str) -> str | None:
        """Why the reply claims a human life, contradicts the record or drops its part, if so."""
        if self._playing and human.pleads_its_nature(reply):
            return "It does not play the part that was asked for."
        return self._check.fault(reply) if self._check else None

    def statement(self) -> str:
        """The record's own answer, for when every attempt has a fault. A part has none."""
        return self._check.grounds.text if self._check else ""


def stance_for(
    message: str,
    earlier: Sequence[Memory],
    beliefs: Beliefs,
    memories: Memories,
    recall: Recall,
    *,
    wait: bool,
) -> Stance:
    """``earlier`` is the chat so far. It never runs the chat model, and seldom the encoder."""
    if fiction.in_role(message, earlier):
        if fiction.speaks_of_machines(message, earlier):
            return Stance(False, message)
        return Stance(False, message, prefills=("", _IN_CHARACTER), _playing=True)
    previous = next((memory.text for memory in reversed(earlier) if memory.role == "user"), "")
    topic = topic_of(message, previous)
    unclear = topic is not None and topic.kind == "unclear"
    writing = topic is not None and topic.kind != "ability" and fiction.asks_for_a_text(message)
    if (topic is None or unclear or writing) and fiction.on_behalf(message, earlier):
        return Stance(False, message)
    held, facts = beliefs.all(), beliefs.facts()
    told = self_statements(memories, held)
    grounds = grounds_for(_WHAT_IT_IS if topic is None or unclear else topic, held, facts)
    check = Check(message, None, grounds, held, facts, " ".join(clipped(m.text) for m in told))
    if unclear:
        # The reply shows how the model took it: only if that is as a person does it say "I".
        check = replace(check, kind="unclear", opens=not previous)
        return Stance(False, message, (), _NOT_A_PERSON, None, check)
    if topic is None:
        # To say "I moved to Lima" back to the user is to claim it.
        if _CONFIDES.fullmatch(message):
            return Stance(False, message, (), ("", "It sounds like you", _AS_A_MODEL), None, check)
        prefills = ("", "Well,", _AS_A_MODEL)
        return Stance(False, message, (), prefills, None, replace(check, quotable=message))
    if told and topic.kind in ("life", "facts"):
        hits = recall.relevant(message, kinds=("self",), wait=wait)
        grounds = replace(grounds, told=tuple(hit.memory for hit in hits if hit.memory in told))
    return Stance(
        True,
        _template().format(message=message, record=grounds.text),
        (*memories.many([belief.memory_id for belief in grounds.beliefs]), *grounds.told),
        _prefills(topic.kind, grounds),
        _MAX_TOKENS,
        replace(check, kind=topic.kind, grounds=grounds),
    )


def _prefills(kind: Kind, grounds: Grounds) -> tuple[str, ...]:
    if kind in ("life", "greeting"):
        return _NOT_A_PERSON
    return "", "In my tests, I" if grounds.measured else "To be honest, I", _FROM_THE_RECORD


@cache
def _template() -> str:
    return asset_text("resources/prompts/about-self.txt")
