"""The ranker's hits for a message, in its order, as far as they are relevant."""

from nosce.chat.notes import clock, labels
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup, clipped
from nosce.memory import Hit, Memory, relevance
from nosce.memory.types import is_reply, is_users
from nosce.text import sentences

_TURNS_BACK = 3
# What only a memory can answer is worth a long shot.
_LIKELY_IF_ASKED = 0.03
_SHORT_ANSWER = 80
_NO_SUBJECT = ("small-talk", "greeting", "profile", "clock")
_NO_KNOWLEDGE = ("detail", "profile", "past", "retracts", "instruction", "role-play")


def hits_for(lookup: Lookup) -> list[Hit]:
    reading = lookup.reading
    if reading.kind in _NO_SUBJECT or reading.about == "self":
        return []
    found: dict[str, Hit] = {}
    for query in _queries(lookup):
        possible = (hit for hit in lookup.search(query) if hit.relevance >= relevance.POSSIBLE)
        informing = (hit for hit in possible if _informs(hit, lookup))
        likely = _LIKELY_IF_ASKED if reading.kind in ("detail", "past") else relevance.LIKELY
        for hit in relevance.admit(informing, likely):
            found.setdefault(hit.memory.id, hit)
    return [*found.values()]


def notes_of(hit: Hit, lookup: Lookup) -> list[Note]:
    """With the turn that it needs: a short answer's question, or for the past the other half."""
    memory, today = hit.memory, lookup.today
    note = labels.note(memory, hit.passage, today, headings=hit.headings)
    if lookup.reading.about == "past" and not memory.speaker:
        other = lookup.neighbour(memory, -1 if is_reply(memory) else 1)
        if other and is_reply(other) != is_reply(memory):
            half = labels.note(other, other.text, today)
            return [note, half] if is_reply(other) else [half, note]
    if answered := _question_before(memory, lookup):
        return [labels.note(*answered, today), note]
    return [note]


def _queries(lookup: Lookup) -> list[str]:
    """A follow-up is first looked up together with the turns that it leans on."""
    turns = [lookup.message]
    for earlier in [m.text for m in reversed(lookup.in_view) if m.role == "user"][:_TURNS_BACK]:
        if lookup.reader.read(turns[0]).kind != "follow-up":
            break
        turns.insert(0, clipped(earlier))
    return [*dict.fromkeys(["\n".join(turns), lookup.message])]


def _informs(hit: Hit, lookup: Lookup) -> bool:
    """A model's reply is no evidence, and a question tells little, unless the past is asked for."""
    memory, reader = hit.memory, lookup.reader
    if lookup.reading.about == "past":
        period, day = lookup.period, clock.local_day(memory.time)
        # Named people tell of one day on another.
        within = memory.speaker or not period or period.first <= day <= period.last
        return bool(within) and not lookup.looks_back(memory)
    if memory.kind != "message" or not is_users(memory) or memory.pinned:
        return not is_reply(memory)
    if reader.heads is None:
        return not hit.signals["question"]
    if hit.signals["repeat"] or lookup.is_played(memory):
        return False
    said = reader.read(memory.text)
    # "Why does my Golf stall?" does tell what the user drives.
    if lookup.reading.kind == "detail" and said.kind in ("advice", "task"):
        return True
    if said.does == "states" or _question_before(memory, lookup):
        return True
    parts = sentences.split(hit.passage)
    if len(parts) == 1 and (said.factual or said.about == "self" or said.kind in _NO_KNOWLEDGE):
        return False
    return any(sense.informs for sense in reader.senses(parts))


def _question_before(memory: Memory, lookup: Lookup) -> tuple[Memory, str] | None:
    """The turn that a short one answers, and its closing question."""
    short = len(memory.text) <= _SHORT_ANSWER and not memory.text.endswith(("?", "？"))
    if short and (before := lookup.neighbour(memory, -1)):
        asked = sentences.split(clipped(before.text))[-1]
        if asked.endswith(("?", "？")) and not (is_users(before) and is_users(memory)):
            return before, asked
    return None
