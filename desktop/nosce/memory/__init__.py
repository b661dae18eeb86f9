"""Memory: the store of everything said and learnt, and the look-ups over it."""

from nosce.memory.encoder import Encoder
from nosce.memory.recall import Recall
from nosce.memory.store import Memories
from nosce.memory.types import KINDS, Hit, Kind, Memory, Revision

__all__ = ["KINDS", "Encoder", "Hit", "Kind", "Memories", "Memory", "Recall", "Revision"]
