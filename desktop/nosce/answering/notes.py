"""How recalled memories are put to the model."""

import re
from collections.abc import Sequence

# A small model answers this with "Yes, I can", and then from its own head.
_POLITE_REQUEST = re.compile(
    r"(?:can|could|would|will) you (?:please )?((?:tell me|remind me|explain|define) [^?.\n]+)\??",
    re.IGNORECASE,
)


def with_notes(question: str, notes: Sequence[str]) -> str:
    """Notes go beside the question: small models ignore them in the system message.

    Without the line that leads into the question, they also say that they cannot know the answer.
    """
    if not notes:
        return question
    if request := _POLITE_REQUEST.fullmatch(question.strip()):
        question = f"{request[1][0].upper()}{request[1][1:]}."
    lines = "\n".join(f"- {note}" for note in notes)
    return f"Notes:\n{lines}\n\nBased on these notes, reply to the user: {question}"
