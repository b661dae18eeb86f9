"""Conversations."""

from nosce.chat.conversation import Conversation
from nosce.chat.store import Chat, Chats, Reply

__all__ = ["Chat", "Chats", "Conversation", "Reply"]
