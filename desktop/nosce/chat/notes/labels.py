"""Words a memory for the model, so that it is plain who said it, and when."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath

from nosce.answering import sentences
from nosce.chat.notes import clock
from nosce.chat.notes.lookup import is_reply, is_users
from nosce.memory import Memory

YOU_IS_THE_USER = '("you" is the user)'

MAX_CHARACTERS = 500


@dataclass(frozen=True)
class Note:
    """A line for the model to read, and the memory that it comes from, if any.

    ``said`` is the memory's part of the line, without its origin and date.
    """

    text: str
    memory: Memory | None
    said: str = ""


def note(memory: Memory, text: str, when: str = "", *, outdated: bool = False) -> Note:
    """``text`` is the part of the memory to show.

    What the user says of themselves is turned to the second person, since a small model copies a
    note's pronouns into its reply. All else is quoted.
    """
    text = shorten(text, MAX_CHARACTERS)
    dated = (f", {when}" if when else "") + (", no longer true" if outdated else "")
    if is_users(memory):
        if turned := sentences.second_person(text):
            return Note(f"From the user{dated} {YOU_IS_THE_USER}: {turned}", memory, turned)
        if not (sentences.is_personal(text) or sentences.addresses(text)):
            return Note(f"From the user{dated}: {text}", memory, text)
    return quote(memory, text, when + (" (no longer true)" if outdated else ""))


def quote(memory: Memory, text: str, when: str = "") -> Note:
    """A memory word for word, after its origin."""
    origin = " ".join(filter(None, [_origin(memory, text), when.strip()]))
    said = shorten(text, MAX_CHARACTERS)
    return Note(f'{origin}: "{said}"', memory, said)


def exchange(question: Memory, asked: str, answer: Memory, when: str) -> list[Note]:
    """A question, and the answer that means nothing without it."""
    asker, asked = question.speaker or "The user", shorten(asked, MAX_CHARACTERS)
    if is_reply(question):
        asker = "You" if question.source == "chat" else "Another assistant"
    if asker == "You" and is_users(answer):
        # The assistant's "your dog" is already in the person that the reply needs.
        said = shorten(sentences.second_person(answer.text) or answer.text, MAX_CHARACTERS)
        dated = f", {when}" if when else ""
        return [
            Note(f'You asked the user: "{asked}"', question, asked),
            Note(f'From the user{dated} {YOU_IS_THE_USER}: Your answer was "{said}"', answer, said),
        ]
    said = shorten(answer.text, MAX_CHARACTERS)
    answered = " ".join(filter(None, [answer.speaker or "The user", "answered", when]))
    return [
        Note(f'{asker} asked: "{asked}"', question, asked),
        Note(f'{answered}: "{said}"', answer, said),
    ]


def age(memory: Memory, today: date, *, exact: bool = False) -> str:
    day = clock.local_day(memory.time)
    ago = clock.ago(day, today)
    return f"{ago} ({clock.spell(day)})" if exact and day < today else ago


def shorten(text: str, most: int) -> str:
    """On one line, and cut at a word if it is too long."""
    text = " ".join(text[: 4 * most].split())
    return text if len(text) <= most else re.sub(r" \S{0,20}$", "", text[:most]) + "…"


def _origin(memory: Memory, text: str) -> str:
    if memory.kind == "document":
        name = memory.speaker or PurePath(memory.source_id or "").name
        return f"From the file {shorten(name, 80)}" if name else "From a document"
    if memory.kind == "summary":
        return "Your summary of a chat"
    if is_reply(memory):
        return "You replied" if memory.source == "chat" else "Another assistant replied"
    verb = "said" if any(map(sentences.tells, sentences.split(text))) else "asked"
    if memory.speaker:
        return f"{shorten(memory.speaker, 80)} {verb}"
    return f"The user {verb}" if is_users(memory) else "A stored note"
