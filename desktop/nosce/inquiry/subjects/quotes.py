"""A guess about the user or a topic, and the quotes that test it."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, Self

from nosce.memory import Memory, words
from nosce.selfmodel import Claim, Hypothesis, Trial

Bearing = Literal["origin", "for", "against", "near"]
Test = Literal["passages", "statement", "interest", "habit"]


@dataclass(frozen=True)
class Quote:
    """A slice of a memory. ``source`` is the name of its file or page, if it has one."""

    text: str
    bearing: Bearing
    memory_id: str
    time: str
    source: str | None = None
    chat_id: str | None = None

    @classmethod
    def of(cls, memory: Memory, text: str, bearing: Bearing) -> Self:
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
    def of(cls, text: str, by: Test, about: str, origin: Quote | None = None) -> Self:
        """``about`` is what the test reads. Two guesses with the same are one."""
        return cls(text.rstrip(".!"), Claim.CAN, {"by": by, "about": about}, origin=origin)

    @property
    def text(self) -> str:
        return self.ability

    @property
    def stops_early(self) -> bool:
        """Only a habit is a matter of rates."""
        return self.test.get("by") == "habit"

    @property
    def key(self) -> str:
        return _digest(str(self.test.get("by")), words.terms(str(self.test.get("about"))))


@dataclass(frozen=True)
class Quoted(Trial):
    quote: Quote = field(kw_only=True)

    @classmethod
    def of(cls, hypothesis: Hypothesis, quote: Quote) -> Self:
        # A sentence that two documents have is one piece of evidence. Said twice, it is two.
        said = "" if quote.source else quote.time
        passed = {"for": True, "against": False}.get(quote.bearing)
        return cls(_digest(said, quote.line), hypothesis.text, quote.line, "", passed, quote=quote)


def _digest(*parts: str) -> str:
    return hashlib.sha256("|".join(parts).encode()).hexdigest()[:32]
