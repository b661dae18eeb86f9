"""Puts together all that goes beside a message."""

from collections.abc import Sequence
from dataclasses import replace

from nosce.chat.notes import clock
from nosce.chat.notes.about_user import bearing_notes
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup
from nosce.chat.notes.past import overview
from nosce.chat.notes.recalled import hits_for, notes_of
from nosce.chat.profile import Entry

# Among the hits, when there is not room for all.
_OVERVIEW = 4
_NOTHING_FOUND = "Your memory was searched, and nothing on this was found."


def gather_notes(
    lookup: Lookup, entries: Sequence[Entry], late: Sequence[Entry] = ()
) -> list[Note]:
    """In the order in which the model is to read them.

    ``entries`` is the whole profile, and ``late`` those that the head of the prompt lacks.
    """
    hits, reading = hits_for(lookup), lookup.reading
    sources = {entry.source.id for entry in entries if entry.standing != "proposed"}
    own = [hit for hit in hits if hit.memory.id in sources]
    about_user = bearing_notes(lookup, entries, own, late)
    notes = [
        replace(note, rank=rank, relevance=hit.relevance)
        for rank, hit in enumerate(hits, 1)
        if hit not in own
        for note in notes_of(hit, lookup)
    ]
    if reading.about == "past":
        notes += [replace(note, rank=_OVERVIEW) for note in overview(lookup, found=bool(hits))]
    notes = [*dict.fromkeys([*notes, *about_user])]
    if reading.kind == "clock":
        notes.append(Note(clock.present(lookup.message, lookup.now), None))
    asks_memory = reading.kind in ("detail", "profile", "past")
    return notes if notes or lookup.in_view or not asks_memory else [Note(_NOTHING_FOUND, None)]
