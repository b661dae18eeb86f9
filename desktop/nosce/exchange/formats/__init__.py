"""The chat formats. Each module has ``fits(entry)`` and ``read(entry)``."""

from collections.abc import Callable

from nosce.exchange.formats import chatgpt, claude, messages, openwebui
from nosce.exchange.formats.common import BadChat, Chat, Message, Object

__all__ = ["BadChat", "Chat", "Message", "reader_for"]

# Open WebUI comes before plain messages, since its older files have that key too.
_FORMATS = (chatgpt, claude, openwebui, messages)


def reader_for(entry: object) -> Callable[[Object], Chat] | None:
    """The reader of the format that the entry's keys show. It raises ``BadChat``."""
    if not isinstance(entry, dict):
        return None
    return next((each.read for each in _FORMATS if each.fits(entry)), None)
