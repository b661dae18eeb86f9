"""Conversations."""

from nosce.chat.conversation import Asking, Conversation, check_message
from nosce.chat.drafting import Listener
from nosce.chat.guard import FAULTS
from nosce.chat.history import History
from nosce.chat.mirror import Answer, Mirror
from nosce.chat.reply import Badge, Reply
from nosce.chat.store import Chat, Chats
from nosce.chat.thinking import Thinker, Thought, Thoughts

__all__ = [
    "FAULTS",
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
    "Thinker",
    "Thought",
    "Thoughts",
    "check_message",
]
