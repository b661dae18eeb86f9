"""Sets what the user once said against what they said later, so that the later prevails."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from nosce.answering import sentences
from nosce.chat.notes import claims
from nosce.chat.notes.claims import Claim
from nosce.chat.notes.lookup import Lookup, clipped, is_users
from nosce.chat.notes.slots import SLOTS, Slot
from nosce.memory import Memory
from nosce.text import words

_PER_WORD = 200
_MOST_WORDS = 6
_CUE_LETTERS = 4


@dataclass(frozen=True)
class Said:
    """A claim of the user's. ``memory`` is None if the prompt holds it already."""

    claim: Claim
    memory: Memory | None
    order: tuple[float, int, int] = field(compare=False)


class Changes:
    """It finds later claims by keyword, so it works as well while the encoder is cold.

    ``shown`` is what the user has said in the message, and in the turns that the prompt holds.
    """

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._by_word: dict[str, list[Said]] = {}
        self._moments: dict[str, float] = {}
        # By time alone: the messages of a private chat are not in the record, and have no ids.
        self.shown = [
            Said(claim, None, (datetime.fromisoformat(memory.time).timestamp(), sys.maxsize, turn))
            for turn, memory in enumerate(filter(is_users, lookup.in_view))
            for claim in _claims(clipped(memory.text))
        ]
        self.shown += [Said(c, None, (float("inf"), 0, 0)) for c in _claims(lookup.message)]

    def said_in(self, memory: Memory, text: str, cue: str = "") -> list[Said]:
        """The claims in a part of a memory; with a ``cue``, only in the sentences that have it."""
        found = list(_claims(clipped(text), cue))
        if found and memory.id not in self._moments:
            edits = self._lookup.memories.history(memory.id)  # An edit is saying it afresh.
            time = edits[-1].time if edits else memory.time
            self._moments[memory.id] = datetime.fromisoformat(time).timestamp()
        return [
            Said(
                c, memory, (self._moments[memory.id], int(memory.id), memory.text.find(c.text[1:]))
            )
            for c in found
        ]

    def latest(self, said: Said) -> Said:
        """The claim that has taken this one's place, at any remove; or itself."""
        while said.claim.who is not None:
            slots = [s for s in SLOTS if f"{said.claim.who}:{s.name}" in said.claim.slots]
            cues = words.content_words(said.claim.text)[:_MOST_WORDS]
            rivals = self._with([*cues, *(cue for slot in slots for cue in slot.cues)])
            later = [
                rival
                for rival in [*self.shown, *rivals]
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
                self._by_word[cue] = [said for m in found for said in self.said_in(m, m.text, cue)]
            yield from self._by_word[cue]


def _claims(text: str, cue: str = "") -> Iterator[Claim]:
    start = re.sub(r"(?<=\w{3})(?:ing|ed|e|s)$", "", cue)[:_CUE_LETTERS]
    for sentence in sentences.split(text):
        if start in words.fold(sentence) and sentences.tells(sentence):
            yield from claims.read(sentence)
