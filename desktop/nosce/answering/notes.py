"""How recalled memories are put to the model."""

from collections.abc import Sequence


def with_notes(question: str, notes: Sequence[str]) -> str:
    """Notes go beside the question: small models ignore them in the system message.

    Without the line that leads into the question, they also say that they cannot know the answer.
    """
    if not notes:
        return question
    lines = "\n".join(f"- {note}" for note in notes)
    return f"Notes:\n{lines}\n\nBased on these notes, reply to the user: {question}"
