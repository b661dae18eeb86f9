from .caching import ChatCache
from .conversation import Asking, Conversation, check_message
from .drafting import Listener
from .guard import FAULTS
from .history import History
from .mirror import Answer, Mirror
from .reply import Badge, Reply
from .store import Chat, Chats
from .thinking import Thinker, Thought, Thoughts
from .unfinished import UnfinishedReplies

__all__ = [
    "FAULTS",
    "Answer",
    "Asking",
    "Badge",
    "Chat",
    "ChatCache",
    "Chats",
    "Conversation",
    "History",
    "Listener",
    "Mirror",
    "Reply",
    "Thinker",
    "Thought",
    "Thoughts",
    "UnfinishedReplies",
    "check_message",
]
