"""How recalled memories are put to the model."""

import re
from collections.abc import Sequence

from nosce.answering import sentences

# Beside notes, a small model answers "Can you tell me" with "Yes, I can" and then from its own
# head, and merely repeats a question that begins with "And". Each has a plainer equivalent.
_PLAINER = (
    (r"(?:can|could|would|will) you (?:please )?((?:tell me|explain|define) [^?.\n]+)\??", r"\1."),
    (r"(?:and|but|so),? ((?:what|which|who|when|where|why|how)\b.*\?)", r"\1"),
    (r"and (my(?: \w+){1,2}\?)", r"What about \1"),
)
_DICTATED = re.compile(r'([^:"]+) Reply: (".+")')


def dictated(reason: str, reply: str) -> str:
    """A note for when memory has no answer. It is meant to be the only one."""
    return f'{reason} Reply: "{reply}"'


def with_notes(question: str, notes: Sequence[str]) -> str:
    """Notes go beside the question: small models ignore them in the system message.

    Without the words that lead into it, they say that they cannot know, or echo a remark.
    """
    if not notes:
        return question
    # Unless this comes last, a small model passes over it and invents an answer.
    if order := _DICTATED.fullmatch("\n".join(notes)):
        return f"The user asks: {question}\n\n{order[1]} Reply with exactly these words: {order[2]}"
    lines = "\n".join(f"- {note}" for note in notes)
    if not any(map(sentences.asks, sentences.split(question))):
        return f"Notes:\n{lines}\n\nThe user now says: {question}\n\nRespond in a friendly way."
    return f"Notes:\n{lines}\n\nBased on these notes, reply to the user: {_plainly(question)}"


def _plainly(question: str) -> str:
    for pattern, plainer in _PLAINER:
        if match := re.fullmatch(pattern, question.strip(), re.IGNORECASE):
            text = match.expand(plainer)
            return text[0].upper() + text[1:]
    return question
