"""How a long job reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """``done`` of ``total``, in the stage's own unit. A total of 0 means that it is not known."""

    stage: str
    done: int = 0
    total: int = 0


OnProgress = Callable[[Progress], None]
"""Called on the job's thread. It stops the job by raising ``Cancelled``."""


def ignore(_: object) -> None:
    """The callback of a caller that is not listening."""
