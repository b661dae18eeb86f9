"""The profile: the lasting facts and standing wishes that every chat's prompt holds."""

from nosce.chat.profile.entries import Entry, News
from nosce.chat.profile.learning import ProfileLearner
from nosce.chat.profile.retractions import Retractions
from nosce.chat.profile.store import Profile
from nosce.chat.profile.wording import word_entries

__all__ = ["Entry", "News", "Profile", "ProfileLearner", "Retractions", "word_entries"]
