"""Conversations."""

from nosce.chat.conversation import Asking, Conversation, check_message
from nosce.chat.drafting import Listener
from nosce.chat.history import History
from nosce.chat.mirror import Answer, Mirror
from nosce.chat.reply import Badge, Reply
from nosce.chat.store import Chat, Chats

__all__ = [
    "Answer",
    "Asking",
    "Badge",
    "Chat",
    "Chats",
    "Conversation",
    "History",
    "Listener",
    "Mirror",
    "Reply",
    "check_message",
]
