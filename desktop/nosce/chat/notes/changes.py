"""Sets what the user once said against what they said later, so that the later prevails."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from nosce.chat.notes import claims, sentences
from nosce.chat.notes.claims import Claim
from nosce.chat.notes.lookup import Lookup, clipped, is_users
from nosce.chat.notes.slots import SLOTS, Slot
from nosce.memory import Memory, words

_PER_WORD = 60
_MOST_WORDS = 6


@dataclass(frozen=True)
class Said:
    """A claim of the user's. ``memory`` is None if the prompt holds it already."""

    claim: Claim
    memory: Memory | None
    order: tuple[float, int, int] = field(compare=False)


class Changes:
    """It finds later claims by keyword, so it works as well while the encoder is cold."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._by_word: dict[str, list[Said]] = {}
        self._by_memory: dict[tuple[str, str], list[Said]] = {}
        self._shown = [
            Said(said.claim, None, said.order)
            for memory in filter(is_users, lookup.in_view)
            for said in self.said_in(memory, memory.text)
        ]
        self._shown += [Said(c, None, (float("inf"), 0, 0)) for c in _claims(lookup.message)]

    def said_in(self, memory: Memory, text: str) -> list[Said]:
        if (memory.id, text) not in self._by_memory:
            found = list(_claims(clipped(text)))
            # An edit is the user saying it afresh.
            edits = self._lookup.memories.history(memory.id) if found else []
            moment = datetime.fromisoformat(edits[-1].time if edits else memory.time).timestamp()
            self._by_memory[memory.id, text] = [
                Said(claim, memory, (moment, int(memory.id), position))
                for position, claim in enumerate(found)
            ]
        return self._by_memory[memory.id, text]

    def latest(self, said: Said) -> Said:
        """The claim that has taken this one's place, at any remove; or itself."""
        while said.claim.who is not None:
            slots = [s for s in SLOTS if f"{said.claim.who}:{s.name}" in said.claim.slots]
            cues = words.content_words(said.claim.text)[:_MOST_WORDS]
            rivals = self._with([*cues, *(cue for slot in slots for cue in slot.cues)])
            later = [
                rival
                for rival in [*self._shown, *rivals]
                if rival.order > said.order
                and (rival.memory is None or rival.memory != said.memory or rival.claim.news)
                and rival.claim != said.claim
                and rival.claim.replaces(said.claim)
            ]
            if not later:
                break
            said = max(later, key=lambda rival: rival.order)
        return said

    def stated(self, slot: Slot) -> Said | None:
        """The user's last word on one of the things that they have one of."""
        found = [said for said in self._with(slot.cues) if f":{slot.name}" in said.claim.slots]
        return max(found, key=lambda said: said.order, default=None)

    def _with(self, cues: Iterable[str]) -> Iterator[Said]:
        for cue in cues:
            if cue not in self._by_word:
                found = self._lookup.users_words(_PER_WORD, cue)
                self._by_word[cue] = [said for m in found for said in self.said_in(m, m.text)]
            yield from self._by_word[cue]


def _claims(text: str) -> Iterator[Claim]:
    for sentence in filter(sentences.tells, sentences.split(text)):
        yield from claims.read(sentence)
