"""How large the two llama.cpp contexts are: chat's, and the one for batches."""

from dataclasses import dataclass

MAX_BATCH = 512
CHAT_SLOTS = 2  # The reply, and a second look at its question that leaves the reply cached.
_BATCH_SLOTS = 16
_RECURRENT_SLOTS = 4  # Each holds a whole state of its own.
_BATCH_TOKENS = 2048


@dataclass(frozen=True)
class Shape:
    """A cache of so many ``tokens``, shared by so many ``slots``."""

    tokens: int
    slots: int


def shapes_for(context: int, recurrent: bool) -> tuple[Shape, Shape]:
    slots = _RECURRENT_SLOTS if recurrent else _BATCH_SLOTS
    return Shape(context, CHAT_SLOTS), Shape(min(context, _BATCH_TOKENS), slots)
