"""An outline of earlier chats, for "What did we talk about yesterday?"."""

from collections.abc import Iterator

from nosce.chat.notes import clock, labels
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup
from nosce.memory import Memory
from nosce.memory.filters import Filters
from nosce.memory.types import is_reply

_MOST_CHATS = 6
_MOST_LINES = 6
_MOST_READ = 1_000
_LINE_CHARACTERS = 140


def overview(lookup: Lookup, *, found: bool) -> list[Note]:
    """Of the period that is named, or else, if nothing was ``found``, of the latest chats."""
    period = lookup.period
    if found and not period:
        return []
    within = Filters(since=period.since, until=period.until) if period else Filters()
    chats: dict[str | None, list[Memory]] = {}
    for memory in lookup.browse(_MOST_READ, **(within | Filters(kinds=["message"]))):
        if not (is_reply(memory) or lookup.looks_back(memory)):
            chats.setdefault(memory.chat_id, []).insert(0, memory)
    shown = [*chats.values()][:_MOST_CHATS]
    notes = [note for said in shown for note in _lines(lookup, said, _MOST_LINES // len(shown))]
    if len(chats) > len(shown):
        notes.append(Note("There were other conversations too.", None))
    if period and not (notes or lookup.in_view):
        return [Note(f"No conversation was found {clock.during(period, lookup.today)}.", None)]
    return notes


def _lines(lookup: Lookup, said: list[Memory], lines: int) -> Iterator[Note]:
    for memory in said[:: -(-len(said) // lines)]:
        yield labels.note(memory, labels.shorten(memory.text, _LINE_CHARACTERS), lookup.today)
    if len(said) > lines and said[0].chat_id is not None:
        for summary in lookup.browse(1, kinds=["summary"], chat_id=said[0].chat_id):
            yield labels.note(summary, summary.text, lookup.today)
