"""What the profile is made of."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from nosce.memory import Memory

Wording = Literal["new", "quote", "model", "edit"]
Standing = Literal["held", "proposed", "replaced", "retracted"]
"""Only what is *held* reaches a prompt. The *proposed* and the *retracted* await the user."""

LONGEST = 400
PINNED = "m"
"""Starts the id of an entry that is a pinned memory itself. That memory's id follows."""


@dataclass(frozen=True)
class Entry:
    """A lasting fact, or with ``wish`` a standing wish. ``quote`` is a slice of ``source``."""

    id: str
    text: str
    source: Memory
    quote: str
    wording: Wording = "quote"
    wish: bool = False
    pinned: bool = False
    standing: Standing = "held"
    replaced_by: str | None = None

    @property
    def time(self) -> str:
        return self.source.time

    @property
    def key(self) -> str:
        """Stands for its text, also in an export, where ids mean nothing."""
        return hashlib.sha256(f"{self.time} {self.text}".encode()).hexdigest()[:12]


@dataclass(frozen=True)
class News:
    """What one message did to the profile. ``to_forget`` is what it asked to have forgotten."""

    remembered: tuple[Entry, ...] = ()
    replaced: tuple[Entry, ...] = ()
    to_forget: tuple[str, ...] = ()
