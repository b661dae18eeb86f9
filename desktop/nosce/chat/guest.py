"""A message from another program, whose reply is the model's own, as it was asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nosce.engine import Completion, Engine, Priority, Request


@dataclass(frozen=True)
class Guest:
    """Unless it ``remembers``, the model is told nothing that is in the home.

    ``sampling`` names fields of ``Sampling``. What is None follows the settings. A reply is rated
    only if it ``is_prose``.
    """

    remembers: bool = False
    max_tokens: int | None = None
    sampling: Mapping[str, Any] = field(default_factory=dict)
    stop: tuple[str, ...] = ()
    grammar: str | None = None
    thinking: bool | None = None
    is_prose: Callable[[str], bool] = lambda text: True


@dataclass(frozen=True)
class GuestEngine:
    """Its work shares batches with other guests', and gives way to the user's own chat."""

    engine: Engine

    def __getattr__(self, name: str) -> Any:
        return getattr(self.engine, name)

    def generate(self, requests: Sequence[Request], **options: Any) -> list[Completion]:
        options["priority"] = Priority.URGENT
        return self.engine.generate(requests, **options)
