"""The notes for a question about past conversations: the one place where replies are recalled."""

import re
from collections.abc import Iterator

from nosce.answering import sentences
from nosce.chat.notes import asking, clock, labels
from nosce.chat.notes.changes import Changes
from nosce.chat.notes.knowledge import few
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup, clipped, is_reply, is_users
from nosce.memory import Memory
from nosce.memory.filters import Filters
from nosce.text.dates import Period, find_period

_MOST_CHATS = 6
_MOST_LINES = 6
_MOST_READ = 1_000
_LINE_CHARACTERS = 140
_MERE_ANSWER = 8
_SUMMARY_CHARACTERS = 300
_LAST_TIME = re.compile(
    r"\b(?:last time|(?:last|previous) (?:chat|conversation|discussion)|we last|leave off)\b"
)
_THIS_CHAT = re.compile(r"\b(?:just|so far|above|this (?:chat|conversation)|your last)\b")
_FOR_REPLY = re.compile(
    r"\b(?:(?:did|have) (?:you|chatgpt|claude)|you \w+(?:ed|id|old|ve|te)|your)\b"
)
_FOR_TIME = re.compile(r"\b(?:when|how long|what (?:day|date))\b")


def past_notes(lookup: Lookup) -> list[Note]:
    period = find_period(lookup.message, lookup.today)
    rest = period.rest if period else lookup.message
    during = f" {clock.during(period, lookup.today)}" if period else ""
    asked = sentences.plain(lookup.message)
    if subject := asking.subject_of_past(rest):
        notes = few(_on_subject(lookup, rest, subject, period))
        nothing = f"You have no record of talking with the user about that{during}."
    else:
        if lookup.in_view and not (period or _LAST_TIME.search(asked)) and _THIS_CHAT.search(asked):
            return []
        notes = _overview(lookup, period, last_only=not period and bool(_LAST_TIME.search(asked)))
        nothing = f"You and the user had no conversation{during or ' before this one'}."
        if lookup.browse(1, **_messages(period)):
            nothing = f"You and the user talked about nothing in particular{during}."
    # The answer may be in this very chat.
    here = (clock.local_day(memory.time) for memory in lookup.in_view)
    if notes or any(not period or period.first <= day <= period.last for day in here):
        return notes
    return [Note(nothing, None)]


def _messages(period: Period | None) -> Filters:
    since, until = (period.since, period.until) if period else (None, None)
    return Filters(kinds=["message"], since=since, until=until)


def _overview(lookup: Lookup, period: Period | None, *, last_only: bool) -> list[Note]:
    """A line or a few for each chat of the period, the latest chat first."""
    chats: dict[str | None, list[Memory]] = {}
    for memory in lookup.browse(_MOST_READ, **_messages(period)):
        if not is_reply(memory) and _has_a_subject(lookup, memory):
            chats.setdefault(memory.chat_id, []).insert(0, memory)
    if last_only and lookup.in_view:
        chats.pop(lookup.in_view[0].chat_id, None)
    shown = list(chats.values())[: 1 if last_only else _MOST_CHATS]
    notes = [
        note for said in shown for note in _chat(lookup, said, _MOST_LINES // len(shown), period)
    ]
    if not last_only and len(chats) > len(shown):
        notes.append(Note("There were other conversations too.", None))
    return notes


def _chat(lookup: Lookup, said: list[Memory], lines: int, period: Period | None) -> Iterator[Note]:
    for memory in said[:: -(-len(said) // lines)]:
        when = labels.age(memory, lookup.today)
        if period and period.first == period.last:
            when = clock.during(period, lookup.today)
        yield labels.quote(memory, labels.shorten(memory.text, _LINE_CHARACTERS), when)
        if _FOR_REPLY.search(sentences.plain(lookup.message)) and lines > 1:
            reply = lookup.neighbour(memory, 1)
            if reply and is_reply(reply):
                yield labels.quote(reply, labels.shorten(reply.text, _LINE_CHARACTERS))
    if len(said) > lines and said[0].chat_id is not None:
        summaries = _messages(period) | Filters(kinds=["summary"], chat_id=said[0].chat_id)
        for each in lookup.browse(1, **summaries):
            yield labels.quote(each, labels.shorten(each.text, _SUMMARY_CHARACTERS))


def _on_subject(
    lookup: Lookup, query: str, subject: frozenset[str], period: Period | None
) -> Iterator[list[Note]]:
    """Each turn on the subject, with the question that it answers or the reply that it got."""
    asked = sentences.plain(lookup.message)
    changes = Changes(lookup)
    found = [(hit.memory, hit.passage) for hit in lookup.relevant(query)]
    # The gate turns away earlier askings, and the best of all time may crowd out the period's.
    keywords = " ".join(w for w in sentences.plain(query).split() if sentences.stems(w) & subject)
    listed = lookup.browse(20, **(_messages(period) | Filters(containing=keywords)))
    for memory, text in [*found, *((memory, clipped(memory.text)) for memory in listed)]:
        if period and not period.first <= clock.local_day(memory.time) <= period.last:
            continue
        on_subject = subject & sentences.stems(text) or memory.kind == "fact"
        if not on_subject or lookup.looks_back(memory):
            continue
        when = labels.age(memory, lookup.today, exact=bool(_FOR_TIME.search(asked)))
        if is_reply(memory):
            question = lookup.neighbour(memory, -1)
            prompt = clipped(question.text) if question else ""
            if question and lookup.looks_back(question):  # The reply only retold something else.
                continue
            if not question or _FOR_REPLY.search(asked) or not subject & sentences.stems(prompt):
                yield [*_quoted(question, when), labels.quote(memory, text)]
                continue
            memory, text = question, prompt
        reply = lookup.neighbour(memory, 1)
        if reply and is_reply(reply) and (_FOR_REPLY.search(asked) or " we " in f" {asked}"):
            yield [labels.quote(memory, text, when), labels.quote(reply, reply.text)]
        else:
            yield list(_told(lookup, changes, memory, text, when))


def _told(lookup: Lookup, changes: Changes, memory: Memory, text: str, when: str) -> Iterator[Note]:
    """What a turn states, and then whatever the user has since said in its place."""
    said = changes.said_in(memory, text) if is_users(memory) else []
    later = [new for old in said if (new := changes.latest(old)) != old]
    told = " ".join(filter(sentences.tells, sentences.split(text))) or text
    outdated = bool(said) and len(later) == len(said)
    yield labels.note(memory, told, "" if memory.kind == "document" else when, outdated=outdated)
    for new in later:
        if new.memory:
            yield labels.note(new.memory, new.claim.statement, labels.age(new.memory, lookup.today))


def _quoted(memory: Memory | None, when: str) -> list[Note]:
    if memory is None:
        return []
    return [labels.quote(memory, labels.shorten(memory.text, _LINE_CHARACTERS), when)]


def _has_a_subject(lookup: Lookup, memory: Memory) -> bool:
    text = clipped(memory.text)
    return (
        bool(sentences.topic(text)) and len(text) > _MERE_ANSWER and not lookup.looks_back(memory)
    )
