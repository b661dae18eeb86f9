"""What one look-up asks for."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from nosce.memory import words
from nosce.memory.encoder import Vectors

_MAX_KEYWORDS = 48


@dataclass(frozen=True)
class Meaning:
    """The query's vector, with its encoder's name and centres (see ``Encoder.centres``)."""

    vector: Vectors
    encoder: str
    query_centre: Vectors
    passage_centre: Vectors


@dataclass(frozen=True)
class Query:
    """``meaning`` is None when the look-up is by keywords alone."""

    text: str
    kinds: Collection[str] = ()
    exclude: Collection[int] = ()
    meaning: Meaning | None = None

    @cached_property
    def keywords(self) -> list[str]:
        """The content words; of a long message, those at its two ends, where people ask."""
        found = words.content_words(self.text)
        half = _MAX_KEYWORDS // 2
        return found if len(found) <= _MAX_KEYWORDS else found[:half] + found[-half:]
