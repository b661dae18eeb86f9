"""A guess about the user or a topic, and the quotes that test it."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, Self

from nosce.memory import Memory
from nosce.selfmodel import Claim, Hypothesis, Trial
from nosce.selfmodel.forms import GuessedBy, GuessTest
from nosce.text import words

QuoteRole = Literal["origin", "for", "against", "near"]


@dataclass(frozen=True)
class Quote:
    """A slice of a memory. ``source`` is the name of its file or page, if it has one."""

    text: str
    bearing: QuoteRole
    memory_id: str
    time: str
    source: str | None = None
    chat_id: str | None = None

    @classmethod
    def of(cls, memory: Memory, text: str, bearing: QuoteRole) -> Self:
        return cls(text, bearing, memory.id, memory.time, memory.speaker, memory.chat_id)

    @property
    def line(self) -> str:
        return " ".join(self.text.split())


@dataclass(frozen=True)
class Conjecture(Hypothesis):
    """``ability`` is a whole sentence. The other fields last only until it is stored.

    ``origin`` is the message that prompted it, and ``worded_from`` the document that lent it words.
    """

    origin: Quote | None = field(default=None, compare=False, kw_only=True)
    worded_from: str | None = field(default=None, compare=False, kw_only=True)

    @classmethod
    def of(cls, text: str, by: GuessedBy, about: str, origin: Quote | None = None) -> Self:
        """``about`` is what the test reads. Two guesses with the same are one."""
        return cls(text.rstrip(".!"), Claim.CAN, GuessTest(by, about).stored, origin=origin)

    @property
    def text(self) -> str:
        return self.ability

    @property
    def stops_early(self) -> bool:
        """Only a habit is a matter of rates."""
        return guessed_by(self) == "habit"

    @property
    def key(self) -> str:
        if isinstance(self.form, GuessTest):
            return _digest(self.form.by, words.terms(self.form.about))
        return super().key


def guessed_by(hypothesis: Hypothesis) -> GuessedBy | None:
    return hypothesis.form.by if isinstance(hypothesis.form, GuessTest) else None


@dataclass(frozen=True)
class QuoteTrial(Trial):
    quote: Quote = field(kw_only=True)

    @classmethod
    def of(cls, hypothesis: Hypothesis, quote: Quote) -> Self:
        # A sentence that two documents have is one piece of evidence. Said twice, it is two.
        said = "" if quote.source else quote.time
        passed = {"for": True, "against": False}.get(quote.bearing)
        return cls(_digest(said, quote.line), hypothesis.text, quote.line, "", passed, quote=quote)


def _digest(*parts: str) -> str:
    return hashlib.sha256("|".join(parts).encode()).hexdigest()[:32]
