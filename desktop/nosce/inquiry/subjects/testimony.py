"""What the user's messages say of them, and which way that bears on a guess."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

from nosce.chat.profile.entries import LONGEST
from nosce.chat.reading import (
    Reader,
    changes,
    in_a_scene,
    named,
    statements_in,
    withdrawals_in,
    withdrawn,
)
from nosce.inquiry.subjects.messages import Messages
from nosce.inquiry.subjects.quotes import Quote
from nosce.memory import Memories, Memory, Recall

_KEPT = 2_000
_HITS = 30


@dataclass(frozen=True)
class Said:
    """Slices of one message. Nothing that it takes back is among its ``statements``."""

    statements: tuple[str, ...] = ()
    withdrawals: tuple[str, ...] = ()


class Testimony:
    """It reads a message once, however many guesses that is held against."""

    def __init__(self, memories: Memories, recall: Recall, reader: Reader) -> None:
        self._messages, self._recall, self.reader = Messages(memories.record), recall, reader
        self.said = lru_cache(_KEPT)(self._read)
        self.in_a_scene = lru_cache(_KEPT)(lambda message: in_a_scene(message, memories, reader))
        self._told_like = lru_cache(_KEPT)(self._look_up)

    def nearest(self, text: str) -> list[str]:
        """The ids of the messages that recall finds for it, whoever wrote them."""
        hits = self._recall.search(text, _HITS, kinds=["message"], wait=False)
        return [hit.memory.id for hit in hits]

    def on(self, guess: str, message: Memory, *, just_said: bool = False) -> Quote | None:
        """``guess`` is in the first person.

        With ``just_said``, it is from the message before, which a bare "forget that" means.
        """
        said = self.said(message)
        for request in said.withdrawals:
            if just_said or named([guess], request, self.reader)[0]:
                # What it means may have yet to be guessed, so the rivals come from the messages.
                rivals = [each for each in self._told_like(request, message) if each != guess]
                told = [guess, *rivals]
                meant = [*compress(told, withdrawn(told, request, self.reader))]
                again = (changes([guess], each, self.reader) == ["repeats"] for each in meant)
                if guess in meant or any(again) or (just_said and not meant):
                    return Quote.of(message, request, "against")
        for statement in reversed(said.statements):
            [change] = changes([guess], statement, self.reader)
            if change != "stands":
                return Quote.of(message, statement, "for" if change == "repeats" else "against")
        return None

    def _look_up(self, request: str, message: Memory) -> list[str]:
        ids = self.nearest(request)
        earlier = {*self._messages.among(ids, None)} - {*self._messages.among(ids, message.id)}
        return sorted({text for each in earlier for text in self.said(each).statements})

    def _read(self, message: Memory) -> Said:
        withdrawals = tuple(withdrawals_in(message.text, self.reader))
        statements = tuple(
            each.text
            for each in statements_in(message.text, self.reader)
            if not each.wish
            and len(each.text) <= LONGEST
            and not any(each.text in other or other in each.text for other in withdrawals)
        )
        if (statements or withdrawals) and self.in_a_scene(message):
            return Said()
        return Said(statements, withdrawals)
