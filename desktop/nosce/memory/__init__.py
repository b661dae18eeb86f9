"""Memory: the store of everything said and learnt, and the look-ups over it."""

from nosce.memory.store import Memories
from nosce.memory.types import KINDS, Hit, Kind, Memory, Revision

__all__ = ["KINDS", "Hit", "Kind", "Memories", "Memory", "Revision"]
