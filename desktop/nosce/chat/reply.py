"""A reply, and what is shown with it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from nosce.chat.claims import RatedClaim
from nosce.chat.profile.entries import News
from nosce.engine.types import Finish
from nosce.memory import Memory

if TYPE_CHECKING:
    from nosce.answering import Strategy
    from nosce.answering.aids import Aid
    from nosce.chat.reading import About

Ending = Literal[Finish, "interrupted"]

Source = Literal["model", "redone", "record", "declined"]
"""Whose words a reply is: the model's, at its first or a later attempt; the record's own
statement, where every attempt contradicted that; or a refusal, where confidence was low."""


@dataclass(frozen=True)
class Badge:
    """``confidence`` is the chance that ``claim`` is right, or None if that cannot be rated.

    It is ``provisional`` until the loop has run enough trials to calibrate it.
    """

    confidence: float | None
    claim: str
    reason: str
    provisional: bool


@dataclass(frozen=True)
class Reply:
    """``id`` and ``chat_id`` are None where nothing was stored.

    ``drawn_from`` is the part of ``recalled`` that the reply repeats; it then has no badge.
    ``notice`` says what the model did not get to read. ``offer`` says what the next iteration will
    test because of this message. ``marked`` is the user's verdict. ``finish`` is ``cancelled``
    where the user stopped it, and ``interrupted`` where a crash or a failure did.

    ``about`` is how the message was read, and ``aids`` are those that were used, in order.
    ``preface`` is the start of ``text`` in which Nosce says why it chose a strategy. ``portrait``
    has the keys of the beliefs that the system message named, and ``profile`` those of the
    profile's entries there. ``standing`` is the part of ``recalled`` that is only their sources.
    ``news`` is what the message did to the profile, and ``question_id`` is that message's id.

    ``claims`` are all that it states which can be checked, in order. Where it is in doubt,
    ``better_model`` names an installed one that has measured better on such questions.
    ``skill`` names one that the message called for, and ``record`` is how it has done in tests.
    The counts of tokens are not stored.
    """

    text: str
    prompt: str
    finish: Ending
    model: str
    recalled: tuple[Memory, ...] = ()
    drawn_from: tuple[Memory, ...] = ()
    strategy: Strategy = "direct"
    source: Source = "model"
    reasoning: str | None = None
    badge: Badge | None = None
    warning: str | None = None
    notice: str | None = None
    offer: str | None = None
    marked: bool | None = None
    tokens_per_second: float = 0.0
    id: str | None = None
    chat_id: str | None = None
    about: About | None = None
    aids: tuple[Aid, ...] = ()
    preface: str = ""
    portrait: tuple[str, ...] = ()
    profile: tuple[str, ...] = ()
    standing: tuple[Memory, ...] = ()
    news: News = field(default_factory=News)
    question_id: str | None = None
    claims: tuple[RatedClaim, ...] = ()
    better_model: str | None = None
    skill: str | None = None
    record: str | None = None
    prompt_tokens: int = field(default=0, compare=False)
    tokens: int = field(default=0, compare=False)

    @property
    def own_words(self) -> str:
        """As the model is to reread it: shown the preface, it would claim tools it never used."""
        return self.text.removeprefix(self.preface)

    @property
    def confidence(self) -> float | None:
        return self.badge.confidence if self.badge else None
