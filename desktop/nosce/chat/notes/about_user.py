"""The entries of the profile that bear on a message, to be repeated beside it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from nosce.chat.notes import labels
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup
from nosce.chat.profile import Entry
from nosce.chat.reading import bearing
from nosce.memory import Hit

_MOST = 4
_BEARS, _BEARS_IF_ASKED = 0.2, 0.1


def bearing_notes(
    lookup: Lookup, entries: Sequence[Entry], hits: Sequence[Hit], late: Sequence[Entry]
) -> list[Note]:
    """Oldest first, so that a later word is the last. ``hits`` are on the sources of entries."""
    by_id, notes = {entry.id: entry for entry in entries}, []
    chosen = _bearing(lookup, [e for e in entries if e.standing == "held" and not e.wish])
    chosen += [entry for entry in late if not entry.wish]
    for rank, hit in enumerate(hits):
        own = [e for e in entries if e.source.id == hit.memory.id and e.standing != "proposed"]
        if all(entry.wish for entry in own):
            continue
        changed = [entry for entry in own if entry.replaced_by or _is_rewritten(entry)]
        chosen += [_current(entry, by_id) for entry in changed]
        note = labels.note(hit.memory, hit.passage, lookup.today, outdated=changed == own)
        notes.append(replace(note, rank=rank))
    quoted = {hit.memory.id: hit.passage for hit in hits}
    notes += [
        labels.note(entry.source, entry.text, lookup.today)
        for entry in dict.fromkeys(chosen)
        if entry.standing == "held" and entry.text not in quoted.get(entry.source.id, "")
    ]
    return sorted(notes, key=_age)


def _bearing(lookup: Lookup, facts: Sequence[Entry]) -> list[Entry]:
    reading = lookup.reading
    if reading.kind == "profile":
        return [*facts]
    if (
        reading.factual
        or reading.about == "self"
        or reading.does in ("chats", "casts", "instructs")
    ):
        return []
    scores = (
        bearing([entry.text for entry in facts], lookup.message, lookup.reader) if facts else []
    )
    least = _BEARS_IF_ASKED if reading.kind == "detail" else _BEARS
    ranked = sorted(zip(scores, facts, strict=True), key=lambda pair: -pair[0])
    return [entry for score, entry in ranked[:_MOST] if score >= least]


def _is_rewritten(entry: Entry) -> bool:
    return entry.wording == "edit" and entry.text not in entry.source.text


def _current(entry: Entry, by_id: dict[str, Entry]) -> Entry:
    for _ in by_id:  # An imported line of successors may be a ring.
        entry = by_id.get(entry.replaced_by or "", entry)
    return entry


def _age(note: Note) -> tuple[datetime, int]:
    assert note.memory
    return datetime.fromisoformat(note.memory.time), int(note.memory.id)
