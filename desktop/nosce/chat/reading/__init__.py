"""Reads what a message means, with heads that are fitted from examples."""

from nosce.chat.reading.context import is_a_scene, read_in_chat
from nosce.chat.reading.kinds import About, Kind, Reading
from nosce.chat.reading.reader import Reader

__all__ = ["About", "Kind", "Reader", "Reading", "is_a_scene", "read_in_chat"]
