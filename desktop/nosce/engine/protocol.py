"""The messages between the client and the worker. ``call`` ties an answer to its question."""

from dataclasses import dataclass
from pathlib import Path

from nosce.engine.types import Completion, Message, Priority, Request
from nosce.errors import NosceError


@dataclass(frozen=True)
class EngineOptions:
    """``gpu_layers`` of None offloads every layer; ``threads`` of None uses every physical core."""

    context: int = 4096
    gpu_layers: int | None = None
    threads: int | None = None


@dataclass(frozen=True)
class Load:
    path: Path
    options: EngineOptions


@dataclass(frozen=True)
class Generate:
    call: int
    requests: tuple[Request, ...]
    priority: Priority
    stream: bool


@dataclass(frozen=True)
class Count:
    call: int
    messages: tuple[Message, ...]


@dataclass(frozen=True)
class Cancel:
    call: int


@dataclass(frozen=True)
class Answer:
    """For the call's request at ``position``: a piece of text, its end, a count, or a failure."""

    call: int
    position: int
    value: str | Completion | int | NosceError
