"""The entries of the profile that bear on a message, to be repeated beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from nosce.chat.notes import labels
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup
from nosce.chat.profile import Entry
from nosce.chat.reading import bearing, may_change
from nosce.memory import Hit, Memory, relevance
from nosce.memory.cues import asks_of_now

_MOST = 4
_BEARS, _BEARS_IF_ASKED, _BEARS_IF_LATER = 0.24, 0.2, 0.12
_NEARLY = 0.6


@dataclass(frozen=True)
class _Told:
    memory: Memory
    text: str
    relevance: float
    rank: int = 0
    outdated: bool = False
    long_shot: bool = False

    def note(self, today: date, update: bool) -> Note:
        note = labels.note(self.memory, self.text, today, outdated=self.outdated, update=update)
        return replace(note, rank=self.rank, relevance=self.relevance)


def bearing_notes(
    lookup: Lookup,
    entries: Sequence[Entry],
    hits: Sequence[Hit],
    asides: Sequence[Hit],
    late: Sequence[Entry],
) -> list[Note]:
    """Oldest first, so that a later word is the last. ``hits`` are on the user's own words."""
    by_id = {entry.id: entry for entry in entries}
    bears = _bearing(lookup, [e for e in entries if e.standing == "held" and not e.wish])
    told, whole = [], set()
    likely = [hit for hit in hits if hit.relevance >= relevance.LIKELY]
    for rank, hit in enumerate([*likely, *asides]):
        own = [e for e in entries if e.source.id == hit.memory.id and e.standing != "proposed"]
        if any(entry.replaced_by or entry.wish or _is_rewritten(entry) for entry in own):
            bears += [_current(entry, by_id) for entry in own if not entry.wish]
            continue
        bears_out = hit in likely or any(entry in bears for entry in own)
        chance = max(hit.relevance, relevance.LIKELY)
        told.append(_Told(hit.memory, hit.passage, chance, rank, long_shot=not bears_out))
        whole |= {entry.id for entry in own if entry.quote in hit.passage}
    # A small model gives the old answer if it sees one, however that is marked.
    if not asks_of_now(lookup.message) or lookup.period:
        former = [e for e in entries if e.replaced_by and _current(e, by_id) in bears]
        told += [_Told(e.source, e.quote, 1, outdated=True) for e in former[-_MOST:]]
    told += [
        _Told(entry.source, entry.text, float(entry in bears))
        for entry in dict.fromkeys([*bears, *late])
        if entry.standing == "held" and not entry.wish and entry.id not in whole
    ]
    told.sort(key=lambda each: (datetime.fromisoformat(each.memory.time), int(each.memory.id)))
    update = _update(lookup, [each for each in told if not each.long_shot])
    return [each.note(lookup.today, each is update) for each in told]


def _update(lookup: Lookup, told: Sequence[_Told]) -> _Told | None:
    """The last that may change an earlier one. Of two, a small model gives the first."""
    if lookup.reading.kind != "detail":
        return None
    for later in reversed(told):
        earlier = [each.text for each in told[: told.index(later)] if each.memory != later.memory]
        if earlier and may_change(earlier, later.text, lookup.reader):
            return later
    return None


def _bearing(lookup: Lookup, facts: Sequence[Entry]) -> list[Entry]:
    reading, reader = lookup.reading, lookup.reader
    if reading.kind == "profile":
        return [*facts]
    if not facts or reading.about == "self" or reading.does in ("chats", "casts", "instructs"):
        return []
    if reading.factual and not reader.needs_the_user(lookup.message):
        return []
    scores = bearing([entry.text for entry in facts], lookup.message, reader)
    (best, first), *rest = sorted(zip(scores, facts, strict=True), key=lambda pair: -pair[0])
    asked = reading.kind == "detail"
    if best < (_BEARS_IF_ASKED if asked else _BEARS):
        return []

    def bears_too(score: float, entry: Entry) -> bool:
        """A later word on a matter is often less like the question than the first was."""
        if not asked:
            return score >= _BEARS
        later = score >= _BEARS_IF_LATER and int(entry.source.id) > int(first.source.id)
        return score >= best * _NEARLY or (later and may_change([first.text], entry.text, reader))

    return [first, *(entry for score, entry in rest[: _MOST - 1] if bears_too(score, entry))]


def _is_rewritten(entry: Entry) -> bool:
    return entry.wording == "edit" and entry.text not in entry.source.text


def _current(entry: Entry, by_id: dict[str, Entry]) -> Entry:
    for _ in by_id:  # An imported line of successors may be a ring.
        entry = by_id.get(entry.replaced_by or "", entry)
    return entry
