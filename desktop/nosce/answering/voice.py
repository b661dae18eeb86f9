"""How the model is told what it is."""

from dataclasses import dataclass
from functools import cache

from nosce.paths import asset_text


@dataclass(frozen=True)
class Portrait:
    """What the model is told of itself at every reply. Trials and the bare model get none of it."""

    identity: tuple[str, ...] = ()
    conduct: tuple[str, ...] = ()


@cache
def _bare_system_text() -> str:
    return asset_text("resources/prompts/system.txt")


def system_text(portrait: Portrait) -> str:
    # Always sent: without one, some templates inject an identity that the loop would "discover".
    return " ".join([_bare_system_text(), *portrait.identity])


def with_conduct(question: str, portrait: Portrait) -> str:
    return "\n\n".join([question, *portrait.conduct])
