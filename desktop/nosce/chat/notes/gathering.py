"""Puts together all that goes beside a message."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from nosce.chat.notes import clock
from nosce.chat.notes.about_user import bearing_notes
from nosce.chat.notes.asides import asides_for
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup
from nosce.chat.notes.past import overview
from nosce.chat.notes.recalled import hits_for, notes_of
from nosce.chat.profile import Entry
from nosce.memory import Hit, relevance
from nosce.memory.types import is_users
from nosce.paths import asset_text

# Among the hits, when there is not room for all.
_OVERVIEW = 4


def gather_notes(
    lookup: Lookup, entries: Sequence[Entry], late: Sequence[Entry] = ()
) -> list[Note]:
    """In the order in which the model is to read them.

    ``entries`` is the whole profile, and ``late`` those that the head of the prompt lacks.
    """
    hits, reading = hits_for(lookup), lookup.reading
    sources = {entry.source.id for entry in entries if entry.standing != "proposed"}
    own = [hit for hit in hits if hit.memory.id in sources or _may_be_a_fact(hit, lookup)]
    # A hit that is likely, or that comes with its question, stays as it is.
    taken = {
        hit.memory.id
        for hit in hits
        if hit.relevance >= relevance.LIKELY or len(notes_of(hit, lookup)) > 1
    }
    asides = [hit for hit in asides_for(lookup, hits, entries) if hit.memory.id not in taken]
    own_ids = {hit.memory.id for hit in (*own, *asides)}
    about_user = bearing_notes(lookup, entries, own, asides, late)
    notes = [
        replace(note, rank=rank, relevance=hit.relevance)
        for rank, hit in enumerate(hits, 1)
        if hit.memory.id not in own_ids
        for note in notes_of(hit, lookup)
    ]
    if reading.about == "past":
        notes += [
            replace(note, rank=_OVERVIEW, relevance=1)
            for note in overview(lookup, found=is_answered(notes))
        ]
    # The profile's part keeps its order of time, and goes where the best hit puts it.
    parts = (about_user, notes) if own and own[0] is hits[0] else (notes, about_user)
    notes = [*dict.fromkeys(chain(*parts))]
    if reading.kind == "clock":
        notes.append(Note(clock.present(lookup.message, lookup.now), None))
    # The search leaves out this chat's own turns, which may hold the answer.
    if reading.recalls and not (is_answered(notes) or lookup.in_view):
        notes.append(Note(asset_text("resources/prompts/nothing-found.txt"), None))
    return notes


def _may_be_a_fact(hit: Hit, lookup: Lookup) -> bool:
    """What the profile missed may be older or newer than what it holds, so it is set among that."""
    likely = lookup.reading.kind == "detail" and hit.relevance >= relevance.LIKELY
    return likely and is_users(hit.memory) and len(notes_of(hit, lookup)) == 1


def is_answered(notes: Sequence[Note]) -> bool:
    """Whether any is more than a long shot."""
    return any(note.relevance >= relevance.LIKELY for note in notes)
