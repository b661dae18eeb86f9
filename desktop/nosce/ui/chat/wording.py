"""What is said of a reply, in plain words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from nosce.chat import AID_WORDS, WHY_AIDS, Badge, Reply
from nosce.memory import Memory

_LOW, _HIGH = 0.4, 0.75
_APPS = {"chatgpt": "ChatGPT", "claude": "Claude", "openwebui": "Open WebUI"}
_ENDINGS = {
    "cancelled": "Stopped before it finished.",
    "interrupted": "Interrupted before it finished. This is as far as it got.",
    "length": "Cut off at the longest reply that Settings allows.",
}


class Tag(NamedTuple):
    """A few words under a reply, and what a click on them unfolds."""

    text: str
    tone: Literal["good", "bad", "caution", "accent", "muted"]
    symbol: str
    reason: str = ""
    memories: Sequence[Memory] = ()


_AIDS = {
    "retry": Tag("Asked again", "muted", "arrow-counter-clockwise"),
    "opening": Tag("Opening dictated", "muted", "quotes"),
    "replacement": Tag("From its record", "accent", "notebook"),
}
# For a reply that lists no aids.
_SOURCES = {
    "record": Tag(
        "From its record",
        "accent",
        "notebook",
        "These are not the model's own words. Each of its attempts contradicted what is on record "
        "about it, so Nosce gave the record's statement in their place.",
    ),
    "redone": Tag(
        "Redone",
        "muted",
        "arrow-counter-clockwise",
        "The model's first attempt contradicted what is on record about it, or dropped the part "
        "that you gave it, so it answered again.",
    ),
    "declined": Tag(
        "Declined",
        "caution",
        "hand-palm",
        "Its confidence was below the warning level, and “Decline when unsure” is on in Settings.",
    ),
}


def tags(reply: Reply) -> list[Tag]:
    found = [
        _AIDS[aid]._replace(reason=f"{AID_WORDS[aid]}\n\n{WHY_AIDS}")
        for aid in dict.fromkeys(reply.aids)
        if aid in _AIDS
    ]
    if reply.source in _SOURCES and (reply.source == "declined" or not found):
        found.append(_SOURCES[reply.source])
    if reply.drawn_from and reply.source in ("model", "redone"):
        text = f"From memory: {excerpt(reply.drawn_from[0].text, 120)}"
        found.append(Tag(text, "accent", "books", memories=reply.drawn_from))
    elif reply.badge:
        found.append(_rating(reply, reply.badge))
    return found


def rated_part(reply: Reply) -> str:
    """The sentence that the figure is for, where the reply says more than that."""
    if reply.badge is None or reply.confidence is None or reply.drawn_from:
        return ""
    whole = reply.strategy == "tool" or reply.badge.claim.strip() == reply.text.strip()
    return "" if whole else reply.badge.claim


def remarks(reply: Reply) -> str:
    return " ".join(filter(None, [_ENDINGS.get(reply.finish), reply.notice]))


def why_no_prompt(reply: Reply) -> str:
    if reply.strategy == "tool":
        return "An exact tool worked this reply out, so the model was given no prompt."
    if reply.finish in ("cancelled", "interrupted"):
        return "The reply was broken off, and its prompt was not kept."
    return "It held something that has since been erased, so it was erased too."


def speaker(message: Memory) -> str:
    """Who said it, where that is neither the user nor Nosce."""
    if message.speaker or message.role == "user" or message.source == "chat":
        return message.speaker or ""
    return _APPS.get(message.source, "Assistant")


def imported_from(message: Memory) -> str:
    return f"Imported from {_APPS[message.source]}" if message.source in _APPS else "Imported"


def excerpt(text: str, length: int) -> str:
    return " ".join(text[:length].split()) + ("…" if len(text) > length else "")


def _rating(reply: Reply, badge: Badge) -> Tag:
    chance, claim = badge.confidence, f"“{excerpt(badge.claim, 400)}”"
    if reply.strategy == "tool":
        return Tag("Exact", "good", "calculator", f"{claim}\n\n{badge.reason}")
    if chance is None:
        return Tag("Not rated", "muted", "question", badge.reason)
    figure = "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"
    text = f"confidence · {figure}{' · provisional' if badge.provisional else ''}"
    reason = f"The chance that this is right is {figure}: {claim}\n\n{badge.reason}"
    if reply.warning or chance < _LOW:
        return Tag(f"Low {text}", "bad", "gauge", reason)
    if chance < _HIGH:
        return Tag(f"Medium {text}", "caution", "gauge", reason)
    return Tag(f"High {text}", "good", "gauge", reason)
