from .state import MemoryState
from .view import MemoryView

__all__ = ["MemoryState", "MemoryView"]
