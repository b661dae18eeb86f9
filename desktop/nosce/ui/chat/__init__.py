"""The Chat view."""

from nosce.ui.chat.state import ChatState
from nosce.ui.chat.view import ChatView

__all__ = ["ChatState", "ChatView"]
