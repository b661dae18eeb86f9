"""The Memory view."""

from nosce.ui.memory.state import MemoryState
from nosce.ui.memory.view import MemoryView

__all__ = ["MemoryState", "MemoryView"]
