"""What the model is told of itself, and the check on what it says of itself."""

from nosce.chat.identity.portrait import self_portrait
from nosce.chat.identity.stance import Stance, stance_for

__all__ = ["Stance", "self_portrait", "stance_for"]
