"""The notes for "What do you know about me?"."""

import re
from collections.abc import Iterator

from nosce.answering import sentences
from nosce.chat.notes import asking, clock, labels
from nosce.chat.notes.changes import Changes, Said
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup, clipped, is_users
from nosce.chat.notes.slots import SLOTS

_MOST_NOTES = 10
_MOST_READ = 500
_MOST_CHARACTERS = 160
_OPENS_WITH_USER = re.compile(r"(?:\w+,? ){0,2}(?:i|my|we|our)\b|call me|the user|[我私僕]")
# Of the moment, or of the conversation, and not of the person.
_PASSING = re.compile(
    r"\b(?:need|want|would like|'d like|wonder\w*|think|guess|mean|meant|see|said|asked|agree"
    r"|question|know|understand|sorry|trying|looking for|getting|feel|bad|mistake|error|if)\b"
)
_HEADING = f"What the user has told you about themselves {labels.YOU_IS_THE_USER}:"
_PART_HEADING = f"Some of what the user has told you about themselves {labels.YOU_IS_THE_USER}:"
_NOTHING = "The user has told you nothing about themselves yet."


def profile_notes(lookup: Lookup) -> list[Note]:
    changes = Changes(lookup)
    notes: dict[str, Note] = {}
    for candidate in _candidates(lookup, changes):
        said = changes.latest(candidate)
        if said.memory is None:
            continue
        if len(notes) == _MOST_NOTES:
            return [Note(_PART_HEADING, None), *notes.values()]
        text = clock.anchored(said.claim.statement, said.memory.time, lookup.today)
        text = labels.shorten(text, _MOST_CHARACTERS)
        turned = sentences.second_person(text)
        note = Note(turned, said.memory) if turned else labels.quote(said.memory, text)
        notes.setdefault(sentences.plain(text), note)
    if notes:
        return [Note(_HEADING, None), *notes.values()]
    return [] if any(map(_lasts, changes.shown)) else [Note(_NOTHING, None)]


def _candidates(lookup: Lookup, changes: Changes) -> Iterator[Said]:
    """The pinned, then name, home and the like, then facts, then messages; the newest first."""
    pinned = filter(is_users, lookup.browse(_MOST_READ, pinned=True))
    yield from filter(_lasts, (said for m in pinned for said in changes.said_in(m, m.text)))
    yield from filter(None, map(changes.stated, SLOTS))
    read = {m for word in ("my", "i", "") for m in lookup.users_words(_MOST_READ, word)}
    for memory in sorted(read, key=lambda m: (m.kind != "fact", -int(m.id))):
        if not asking.is_puzzle(clipped(memory.text)):
            yield from filter(_lasts, changes.said_in(memory, memory.text))


def _lasts(said: Said) -> bool:
    text = said.claim.statement
    if said.memory and said.memory.kind == "fact":
        return sentences.is_personal(text) or "user" in sentences.stems(text)
    return _is_about_user(text)


def _is_about_user(sentence: str) -> bool:
    text = sentences.plain(sentence)
    if not _OPENS_WITH_USER.match(text) or _PASSING.search(text):
        return False
    return sentences.tells(text) and not sentences.addresses(text)
