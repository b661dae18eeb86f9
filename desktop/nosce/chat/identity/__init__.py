"""What the model is told of itself, and the check on what it says when it is asked about that."""

from nosce.chat.identity.aids import aids_for, is_needless
from nosce.chat.identity.check import is_sound
from nosce.chat.identity.grounds import Grounds, grounds_for
from nosce.chat.identity.portrait import SelfPortrait, self_portrait

__all__ = [
    "Grounds",
    "SelfPortrait",
    "aids_for",
    "grounds_for",
    "is_needless",
    "is_sound",
    "self_portrait",
]
