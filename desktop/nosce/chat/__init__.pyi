from .asking import Asking
from .caching import ChatCache
from .checking import Check, Evidence, check_claim
from .claims import RatedClaim
from .conversation import Conversation, check_message
from .drafting import Listener
from .files import Attachment
from .guard import FAULTS
from .guest import Guest, GuestEngine
from .history import History
from .mirror import Answer, Mirror
from .presets import Preset, PresetExists, Presets
from .profile import Entry, News, Profile, ProfileLearner, word_entries
from .reading import Reader, Reading
from .reply import Badge, Reply
from .shelves import Shelves
from .store import Chat, Chats
from .thinking import Thinker, Thought, Thoughts
from .titling import title_chat
from .unfinished import UnfinishedReplies
from .wording import AID_WORDS, WHY_AIDS

__all__ = [
    "AID_WORDS",
    "FAULTS",
    "WHY_AIDS",
    "Answer",
    "Asking",
    "Attachment",
    "Badge",
    "Chat",
    "ChatCache",
    "Chats",
    "Check",
    "Conversation",
    "Entry",
    "Evidence",
    "Guest",
    "GuestEngine",
    "History",
    "Listener",
    "Mirror",
    "News",
    "Preset",
    "PresetExists",
    "Presets",
    "Profile",
    "ProfileLearner",
    "RatedClaim",
    "Reader",
    "Reading",
    "Reply",
    "Shelves",
    "Thinker",
    "Thought",
    "Thoughts",
    "UnfinishedReplies",
    "check_claim",
    "check_message",
    "title_chat",
    "word_entries",
]
