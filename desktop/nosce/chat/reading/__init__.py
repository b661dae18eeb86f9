"""Reads what a message means, with heads that are fitted from examples."""

from nosce.chat.reading.context import read_in_chat
from nosce.chat.reading.kinds import About, Kind, Reading
from nosce.chat.reading.reader import Reader

__all__ = ["About", "Kind", "Reader", "Reading", "read_in_chat"]
