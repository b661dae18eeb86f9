"""The look-up that ignores the message: what the model is told of itself at every reply."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nosce.answering import Portrait
from nosce.chat.identity.abilities import bearing_on, contradicts, shown_able, weightiest
from nosce.chat.notes.labels import shorten
from nosce.chat.reading import Reader
from nosce.memory import Memories, Memory
from nosce.selfmodel import Belief, Beliefs

LONGEST_STATEMENT = 240

_STRENGTHS = 1
_LIMITS = 2
_STATEMENTS = 8
_ALL_STATEMENTS = 720


@dataclass(frozen=True)
class SelfPortrait:
    """``keys`` are those of the beliefs that it names, and ``told`` is the user's statements."""

    portrait: Portrait = field(default_factory=Portrait)
    keys: tuple[str, ...] = ()
    told: tuple[Memory, ...] = ()


def self_portrait(
    beliefs: Beliefs, memories: Memories, reader: Reader, keep_to: Sequence[str] | None = None
) -> SelfPortrait:
    """Its size does not grow with the home. It is blank while it would hold nothing but a name.

    Any change has the whole chat read again. So a long chat has it ``keep_to`` the beliefs that it
    last named, for as long as the trials still bear them out.
    """
    held = beliefs.all()
    ranked = weightiest([belief for belief in held if shown_able(belief) is not None])
    if keep_to is not None:
        ranked = [belief for key in keep_to for belief in ranked if belief.hypothesis.key == key]
    strengths = [belief for belief in ranked if shown_able(belief)][:_STRENGTHS]
    limits = [belief for belief in ranked if not shown_able(belief)][:_LIMITS]
    told = self_statements(memories, held, reader)
    name = beliefs.facts().get("name")
    if not (ranked or told or (name and name.grade == "told")):
        return SelfPortrait()
    portrait = Portrait(
        identity=(_short(name.statement),) if name else (),
        conduct=tuple(_short(memory.text) for memory in told),
        strengths=tuple(_short(belief.hypothesis.ability) for belief in strengths),
        limits=tuple(_short(belief.hypothesis.ability) for belief in limits),
    )
    keys = tuple(belief.hypothesis.key for belief in (*strengths, *limits))
    return SelfPortrait(portrait, keys, tuple(told))


def self_statements(memories: Memories, held: Sequence[Belief], reader: Reader) -> list[Memory]:
    """The user's pinned and newest that fit, oldest first, so that a later one has the last word.

    A seed counts once the user has edited it. One that trials contradict is left out.
    """

    def newest(source: str, pinned: bool | None = None) -> list[Memory]:
        return memories.browse(
            kinds=("self",), sources=(source,), pinned=pinned, limit=2 * _STATEMENTS
        )

    edited = [seed for seed in newest("nosce") if memories.history(seed.id)]
    chosen: list[Memory] = []
    room = _ALL_STATEMENTS
    for memory in (*newest("user", pinned=True), *edited, *newest("user", pinned=False)):
        text = _short(memory.text)
        fits = len(chosen) < _STATEMENTS and len(text) <= room
        if fits and not contradicts([text], bearing_on(text, held, reader), reader):
            chosen.append(memory)
            room -= len(text)
    return sorted(chosen, key=lambda memory: int(memory.id))


def _short(text: str) -> str:
    return shorten(text, LONGEST_STATEMENT)
