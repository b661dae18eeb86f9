"""The system message of a chat: what the model is, and how the user wants it to reply."""

from collections.abc import Sequence
from dataclasses import dataclass

from nosce.answering.sentences import second_person
from nosce.paths import asset_text


@dataclass(frozen=True)
class Portrait:
    """What the model is told of itself in chat. Trials and the bare model get none of it.

    ``identity`` and ``conduct`` are "I" statements: what it is, and how the user wants it to reply.
    ``strengths`` and ``limits`` are measured abilities, in words that complete "I can ...".
    """

    identity: tuple[str, ...] = ()
    conduct: tuple[str, ...] = ()
    strengths: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()


def chat_system(
    portrait: Portrait, *instructions: str, scene: bool = False, profile: Sequence[str] = ()
) -> str:
    """Instructions come last, word for word, so that they have the last word."""
    # Nothing here says what it lacks or cannot do: a small model then refuses ordinary questions.
    about = [asset_text("resources/prompts/chat.txt"), *map(_addressed, portrait.identity)]
    if portrait.strengths:
        about.append(f"Tests show that you can {' and '.join(portrait.strengths)}.")
    if portrait.limits:
        about.append(f"Take extra care when you {' or '.join(portrait.limits)}.")
    if scene:  # Told that it is an assistant, a small model begs off the part.
        about = [asset_text("resources/prompts/scene.txt")]
    user = asset_text("resources/prompts/profile.txt").format(lines="\n".join(profile))
    parts = (
        " ".join(about),
        user if profile else "",
        _conduct(portrait),
        *map(str.strip, instructions),
    )
    return "\n\n".join(filter(None, parts))


def with_conduct(question: str, portrait: Portrait) -> str:
    """Conduct goes beside the question too: small models heed little of the system message."""
    # Told how to reply, a small model may keep the manner and lose the answer.
    conduct = _conduct(portrait)
    return f"{question}\n\nState the answer first. {conduct}" if conduct else question


def with_wishes(question: str, wishes: Sequence[str]) -> str:
    """The user's standing wishes bear on every message. After it, they take the reply over."""
    template = asset_text("resources/prompts/wish.txt")
    return "\n".join([*(template.format(wish=wish) for wish in wishes), question])


def _conduct(portrait: Portrait) -> str:
    return " ".join(map(_addressed, portrait.conduct))


def _addressed(statement: str) -> str:
    """An "I" statement as it is said to the model, which takes "I" in a prompt for the user."""
    text = second_person(statement) or f'You wrote of yourself: "{statement}"'
    return f"{text}." if text[-1:].isalnum() else text
