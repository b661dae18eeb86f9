"""How the model is told what it is."""

import re
from collections.abc import Iterable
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
# "I answer briefly" can become an order; "I am shy" and "I like tea" cannot.
_HABIT = re.compile(
    r"(?:^|(?<=[.!?] ))You (?!(?:always |never |\w+ly )?(?:are|were|have|had|can|cannot|can't|could"
    r"|will|would|should|must|may|might|like|love|hate|prefer|enjoy|know|believe|think|live|want"
    r"|\w+[^e]ed)\b)(\w)"
)
_STRENGTHS = "Tests show that you can"
_LIMITS = "Take extra care when you"


@dataclass(frozen=True)
class Portrait:
    """What the model is told of itself at every reply. Trials and the bare model get none of it.

    ``identity`` and ``conduct`` are "I" statements: what it is, and how the user wants it to reply.
    ``strengths`` and ``limits`` are measured abilities, in words that complete "I can ...".
    """

    identity: tuple[str, ...] = ()
    conduct: tuple[str, ...] = ()
    strengths: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()


@cache
def _prompt(name: str) -> str:
    return asset_text(f"resources/prompts/{name}.txt")


def system_text(portrait: Portrait) -> str:
    # Always sent: without one, some templates inject an identity that the loop would "discover".
    if portrait == Portrait():
        return _prompt("system")
    # Nothing here says what it lacks or cannot do: a small model then refuses ordinary questions.
    about = [_addressed(statement) for statement in portrait.identity]
    if portrait.strengths:
        about.append(f"{_STRENGTHS} {' and '.join(portrait.strengths)}.")
    if portrait.limits:
        about.append(f"{_LIMITS} {' or '.join(portrait.limits)}.")
    manner = " ".join([_prompt("voice"), *map(_addressed, portrait.conduct)])
    return f"{' '.join(about)}\n\n{manner}".lstrip()


def has_portrait(prompt: str) -> bool:
    return _prompt("voice") in prompt


def place_in_portrait(ability: str, prompt: str) -> int:
    """Where a prompt's portrait names an ability, or -1."""
    opening = prompt[: max(0, prompt.find(_prompt("voice")))]
    found = re.search(rf"(?:can|you|and|or) {re.escape(ability)}(?:\.| and | or )", opening)
    return found.start() if found else -1


def recites_portrait(reply: str, abilities: Iterable[str]) -> bool:
    """Whether a reply reads its system message out, as a small model may when lost for words."""
    return any(f"{lead} {one}" in reply for one in abilities for lead in (_STRENGTHS, _LIMITS))


def with_conduct(question: str, portrait: Portrait) -> str:
    """Conduct goes beside the question too: small models heed little of the system message."""
    if not portrait.conduct:
        return question
    orders = (_HABIT.sub(lambda found: found[1].upper(), _addressed(s)) for s in portrait.conduct)
    return f"{question}\n\nState the answer first. {' '.join(orders)}"


def _addressed(statement: str) -> str:
    """An "I" statement as it is said to the model, which takes "I" in a prompt for the user."""
    text = _I.sub(lambda found: found[1] or _YOU[found[0].lower()], statement.replace("’", "'"))
    text = re.sub(r"(?:^|(?<=[.!?] ))y(?=ou)", "Y", text)
    return f"{text}." if text[-1:].isalnum() else text
