from .entries import Entry, News
from .learning import ProfileLearner
from .retractions import Retractions
from .store import Profile
from .wording import word_entries

__all__ = ["Entry", "News", "Profile", "ProfileLearner", "Retractions", "word_entries"]
