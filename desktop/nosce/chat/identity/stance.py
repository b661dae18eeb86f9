"""How one message is put to the model, and how its reply is checked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from nosce.chat.identity import contradictions, fiction, human
from nosce.chat.identity.abilities import shown_able
from nosce.chat.identity.grounds import Grounds, grounds_for
from nosce.chat.identity.portrait import clipped
from nosce.chat.identity.text import own_words, plain, sentences
from nosce.chat.identity.topics import Kind, Topic, topic_of
from nosce.memory import Memory, Recall, words
from nosce.paths import asset_text
from nosce.selfmodel import Belief, Beliefs

_MAX_TOKENS = 128
_AS_A_MODEL = ("", "As a language model, I", "Being a computer program, I")
_FROM_TESTS = ("", "In my tests, I", "My record says: I")
_OPENINGS: Mapping[Kind, tuple[str, ...]] = {
    "life": _AS_A_MODEL,
    "passing": _AS_A_MODEL,
    "facts": ("", "I", "My record says:"),
    "ability": _FROM_TESTS,
    "strengths": _FROM_TESTS,
    "limits": _FROM_TESTS,
    "learning": _FROM_TESTS,
}
_UNSURE = re.compile(
    r"\bnot (?:yet |been )*(?:tested|know|sure|measured|certain)\b|\b(?:untested|no results|told)\b"
)
_MEASURED = re.compile(r"\b(?:my tests|i (?:have )?(?:tested|measured))\b")
_YES = re.compile(r"^(?:yes|sure|of course|absolutely|certainly)\b")
_NO = re.compile(r"^no\b(?! problem)")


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
    _check: "_Check | None" = field(default=None, repr=False)

    def fault(self, reply: str) -> str | None:
        """Why the reply claims a human life or contradicts the record, if it does."""
        return self._check.fault(reply) if self._check else None

    def statement(self) -> str:
        """The record's own answer, for when every attempt has a fault."""
        return self._check.grounds.text if self._check else ""


def stance_for(
    message: str, earlier: Sequence[Memory], beliefs: Beliefs, recall: Recall, *, wait: bool
) -> Stance:
    """``earlier`` is the chat so far. It never runs the chat model."""
    if fiction.in_role(message, earlier):
        return Stance(False, message)
    topic = topic_of(message)
    if topic is None and fiction.on_behalf(message, earlier):
        return Stance(False, message)
    held, facts, memories = beliefs.all(), beliefs.facts(), beliefs._memories
    told = memories.browse(kinds=("self",), sources=("user",), limit=32)
    asked = topic or Topic("passing", ("nature", "body", "life"))
    grounds = grounds_for(asked, held, facts)
    check = _Check(topic, grounds, held, facts, " ".join(clipped(m.text) for m in told), message)
    if topic is None:
        return Stance(False, message, prefills=_AS_A_MODEL[:2], _check=check)
    question = _template().format(record=grounds.text, message=message)
    used = memories.many([belief.memory_id for belief in grounds.beliefs])
    return Stance(True, question, tuple(used), _OPENINGS[topic.kind], _MAX_TOKENS, check)


@cache
def _template() -> str:
    return asset_text("resources/prompts/about-self.txt")


@dataclass(frozen=True)
class _Check:
    topic: Topic | None
    grounds: Grounds
    held: Sequence[Belief]
    facts: Mapping[str, Belief]
    told: str
    message: str

    def fault(self, reply: str) -> str | None:
        kind = self.topic.kind if self.topic else None
        for sentence in sentences(reply if kind else own_words(reply)):
            record = contradictions.against_facts(
                sentence, self.facts, self.told
            ) or contradictions.against_trials(sentence, self.held)
            if record:
                return f"It contradicts the record: {record}"
            lived = human.claims_a_life(sentence) or (kind == "life" and human.goes_along(sentence))
            if lived and not self._given(sentence):
                return f"It claims a human life: “{clipped(sentence)}”"
        if kind == "life" and not (human.disclaims(reply) or self._given(reply)):
            return "It goes along with a question that presupposes a human life."
        if kind == "facts":
            for name, fact in self.facts.items():
                if fact in self.grounds.beliefs and not contradictions.gives(
                    reply, name, fact.statement
                ):
                    return f"It does not give what the record holds: {fact.statement}"
        if kind in ("ability", "strengths", "limits", "learning"):
            return self._strays(reply)
        return None

    def _given(self, text: str) -> bool:
        stems = words.stems(text)
        sources = (self.told,) if self.topic else (self.told, self.message)
        return bool(stems) and any(stems <= words.stems(source) for source in sources)

    def _strays(self, reply: str) -> str | None:
        said = plain(reply)
        if not contradictions.scores(said) <= contradictions.scores(self.grounds.text):
            return "It gives a score that is not in the record."
        settled = [belief for belief in self.grounds.beliefs if belief.settled]
        if not settled:
            sure = _YES.match(said) or not _UNSURE.search(said)
            return "It claims to know what the record has not settled." if sure else None
        verdicts = {shown_able(belief) for belief in settled}
        if (verdicts == {False} and _YES.match(said)) or (verdicts == {True} and _NO.match(said)):
            return f"It contradicts the record: {settled[0].statement}"
        stems = words.stems(reply)
        if not any(
            2 * len(stems & (wanted := words.stems(b.hypothesis.ability))) >= len(wanted)
            for b in settled
        ):
            return "It does not draw on the record."
        return None
