"""How the user writes, and when: what code can read off any message."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from nosce.memory import Memory
from nosce.text import words

_COURTESY = re.compile(r"\b(?:please|thanks|thank you)\b", re.IGNORECASE)
_CODE = re.compile(r"```|\b(?:def|function|import|SELECT|return) .*[(;:=]|\w\(\)")


@dataclass(frozen=True)
class Habit:
    """Messages of one sitting share their hour, so a ``daily`` habit counts one a day."""

    text: str
    shown_by: Callable[[Memory], bool]
    daily: bool = False


def _between(start: int, end: int) -> Callable[[Memory], bool]:
    return lambda message: (datetime.fromisoformat(message.time).hour - start) % 24 < end - start


HABITS = {
    "short": Habit("You mostly write a dozen words or fewer", lambda m: len(m.text.split()) <= 12),
    "long": Habit("You mostly write fifty words or more", lambda m: len(m.text.split()) >= 50),
    "asking": Habit("You mostly send a question and no more", lambda m: words.is_question(m.text)),
    "polite": Habit("You usually say please or thanks", lambda m: bool(_COURTESY.search(m.text))),
    "lower case": Habit("You usually write without capitals", lambda m: m.text.islower()),
    "code": Habit("You usually send code", lambda m: bool(_CODE.search(m.text))),
    "morning": Habit("You usually start chatting in the morning", _between(5, 12), True),
    "afternoon": Habit("You usually start chatting in the afternoon", _between(12, 18), True),
    "evening": Habit("You usually start chatting in the evening", _between(18, 23), True),
    "night": Habit("You usually start chatting at night", _between(23, 29), True),
}
