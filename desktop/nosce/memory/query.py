"""What one look-up asks for."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from nosce.memory.encoder import Vectors
from nosce.memory.periods import Period, periods
from nosce.memory.speakers import Named, as_spoken
from nosce.memory.verbs import other_forms
from nosce.text import words

_MAX_KEYWORDS = 48


@dataclass(frozen=True)
class Meaning:
    """The query's vector, with its encoder's name, centres and spread (see ``Encoder.centres``)."""

    vector: Vectors
    encoder: str
    query_centre: Vectors
    passage_centre: Vectors
    spread: float = 1.0


@dataclass(frozen=True)
class Query:
    """``meaning`` is None when the look-up is by keywords alone.

    The *topic* is the text with pronouns for the speakers that it names, and ``topic_vector`` is
    its embedding. ``before``, a moment and a memory's id, hides all that came from then on.
    """

    text: str
    kinds: Collection[str] = ()
    exclude: Collection[int] = ()
    meaning: Meaning | None = None
    named: tuple[Named, ...] = ()
    topic_vector: Vectors | None = None
    before: tuple[float, int] | None = None

    @cached_property
    def topic(self) -> str:
        return as_spoken(self.text, self.named)

    @cached_property
    def keywords(self) -> list[str]:
        """The content words; of a long message, those at its two ends, where people ask."""
        found = words.content_words(self.text)
        half = _MAX_KEYWORDS // 2
        return found if len(found) <= _MAX_KEYWORDS else found[:half] + found[-half:]

    @cached_property
    def topic_words(self) -> list[str]:
        """The keywords that are not speakers' names."""
        kept = set(words.content_words(self.topic))
        return [word for word in self.keywords if word in kept]

    @cached_property
    def match(self) -> str:
        """What the keyword index is asked; empty if the text has no words."""
        searched = self.topic_words or words.words(self.text)[:8]
        forms = (form for word in searched for form in (word, *other_forms(word)))
        return " OR ".join(map(words.phrase, dict.fromkeys(forms)))

    @cached_property
    def periods(self) -> list[Period]:
        return periods(self.text, self.before[0] if self.before else time.time())
