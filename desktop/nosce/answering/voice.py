"""How the model is told what it is."""

import re
from dataclasses import dataclass
from functools import cache

from nosce.paths import asset_text

_YOU = {
    "i am": "you are",
    "i was": "you were",
    "i'm": "you're",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
}
# Quoted words are to be said as they stand.
_I = re.compile(rf"(\"[^\"]*\"|“[^”]*”)|\b(?:{'|'.join(_YOU)})\b(?!\.\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Portrait:
    """What the model is told of itself at every reply. Trials and the bare model get none of it.

    Both parts are "I" statements: ``identity`` is what it is, and ``conduct`` how it should reply.
    """

    identity: tuple[str, ...] = ()
    conduct: tuple[str, ...] = ()


@cache
def _bare_system_text() -> str:
    return asset_text("resources/prompts/system.txt")


def system_text(portrait: Portrait) -> str:
    # Always sent: without one, some templates inject an identity that the loop would "discover".
    return " ".join([_bare_system_text(), *map(_addressed, portrait.identity)])


def with_conduct(question: str, portrait: Portrait) -> str:
    """Conduct goes beside the question: small models ignore it in the system message."""
    if not portrait.conduct:
        return question
    return f"{question}\n\n{' '.join(map(_addressed, portrait.conduct))}"


def _addressed(statement: str) -> str:
    """An "I" statement as it is said to the model, which takes "I" in a prompt for the user."""
    text = _I.sub(lambda found: found[1] or _YOU[found[0].lower()], statement.replace("’", "'"))
    text = re.sub(r"(?:^|(?<=[.!?] ))y(?=ou)", "Y", text)
    return f"{text}." if text[-1:].isalnum() else text
