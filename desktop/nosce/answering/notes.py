"""How recalled memories are put to the model."""

from collections.abc import Sequence


def with_notes(question: str, notes: Sequence[str]) -> str:
    """Notes go beside the question: small models ignore them in the system message."""
    if not notes:
        return question
    lines = "\n".join(f"- {note}" for note in notes)
    return f"Notes from your memory:\n{lines}\n\n{question}"
