"""A generated home, and the notation of the tables that fill it."""

import random
import re
import tomllib
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from nosce.memory import Kind

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<(\w+)>")
_SENTENCE_START = re.compile(r"(^|[.!?] )([a-z])")


@dataclass(frozen=True)
class Entry:
    text: str
    time: datetime
    kind: Kind = "message"
    chat: int | None = None
    role: str | None = None
    speaker: str | None = None
    pinned: bool = False


@dataclass(frozen=True)
class Question:
    """``evidence`` holds positions among the world's entries."""

    text: str
    evidence: tuple[int, ...]
    sort: str


@dataclass
class World:
    entries: list[Entry] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def add(self, entry: Entry) -> int:
        self.entries.append(entry)
        return len(self.entries) - 1

    def ask(self, text: str, sort: str, *evidence: int) -> None:
        self.questions.append(Question(f"{text}?", evidence, sort))


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


PURSUITS = _table("pursuits.toml")
PHRASES = _table("phrases.toml")
TOLD, NAMED = (_table("told.toml")[part] for part in ("pairs", "named"))


def fill(rng: random.Random, template: str, **slots: str) -> str:
    """One wording of a template."""
    chosen = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), template)
    text = " ".join(_SLOT.sub(lambda match: slots[match[1]], chosen).split())
    return _SENTENCE_START.sub(lambda match: match[1] + match[2].upper(), text)


def parts(line: str) -> list[str]:
    return line.split(" >> ")
