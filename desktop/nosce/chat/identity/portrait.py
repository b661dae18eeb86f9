"""The look-up that ignores the message: what the model is told of itself at every reply."""

from collections.abc import Sequence

from nosce.answering import Portrait
from nosce.answering.voice import has_portrait, place_in_portrait
from nosce.chat.identity.abilities import shown_able, weightiest
from nosce.chat.identity.contradictions import against_trials
from nosce.chat.identity.text import clipped
from nosce.memory import Memories, Memory
from nosce.selfmodel import Belief, Beliefs

_STRENGTHS = 1
_LIMITS = 2
_STATEMENTS = 8
_ALL_STATEMENTS = 720
_LONG_PROMPT = 2000


def self_portrait(
    beliefs: Beliefs, memories: Memories, last_prompt: str = ""
) -> tuple[Portrait, tuple[Memory, ...]]:
    """The portrait, and the memories in it. Its size does not grow with the home.

    Any change has the whole chat read again. So after a long ``last_prompt`` it keeps to the
    abilities that were named there, for as long as the trials still bear them out.
    """
    held = beliefs.all()
    named = [fact for name, fact in beliefs.facts().items() if name == "name"]
    ranked = weightiest([belief for belief in held if shown_able(belief) is not None])
    if len(last_prompt) > _LONG_PROMPT and has_portrait(last_prompt):
        places = {b.id: place_in_portrait(_ability(b), last_prompt) for b in ranked}
        ranked = sorted((b for b in ranked if places[b.id] >= 0), key=lambda b: places[b.id])
    strengths = [belief for belief in ranked if shown_able(belief)][:_STRENGTHS]
    limits = [belief for belief in ranked if not shown_able(belief)][:_LIMITS]
    told = self_statements(memories, held)
    portrait = Portrait(
        identity=tuple(clipped(belief.statement) for belief in named),
        conduct=tuple(clipped(memory.text) for memory in told),
        strengths=tuple(map(_ability, strengths)),
        limits=tuple(map(_ability, limits)),
    )
    shown = memories.many([belief.memory_id for belief in (*named, *strengths, *limits)])
    return portrait, (*shown, *told)


def _ability(belief: Belief) -> str:
    return clipped(belief.hypothesis.ability)


def self_statements(memories: Memories, held: Sequence[Belief]) -> list[Memory]:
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
        text = clipped(memory.text)
        if len(chosen) < _STATEMENTS and len(text) <= room and not against_trials(text, held):
            chosen.append(memory)
            room -= len(text)
    return sorted(chosen, key=lambda memory: int(memory.id))
