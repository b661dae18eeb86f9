"""What the user has said of themselves in passing, for a message that depends on their life.

"What sport do I play?" is so unlike "missed badminton today" that its relevance is next to nothing.
But it ranks high, and few messages tell of their writer.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from nosce.chat.notes.lookup import Lookup
from nosce.chat.profile import Entry
from nosce.chat.profile.learning import unlearnt
from nosce.chat.reading import Reader, bearing
from nosce.chat.reading.statements import clauses_of
from nosce.memory import Hit, relevance
from nosce.memory.types import is_users

_WEIGHED = 12
_MOST_IF_SEARCHING, _MOST = 5, 2
_HINT, _HINT_IF_UNSURE = 0.15, 0.08
# The ranker's first hits need only a hint of telling, and the rest have to tell plainly.
_FOREMOST = 6
_HINT_OF_TELLING, _TELLING, _TELLING_ALONE = 0.08, 0.25, 0.4
# A note shows a paste in its setting, so it can take a risk that the profile cannot.
_DOUBT_OF_BORROWING = 0.25
_BEARS = 0.25
_WEIGHT_OF_RANK = 0.15


def asides_for(lookup: Lookup, found: Sequence[Hit], entries: Sequence[Entry]) -> list[Hit]:
    """The best first, each cut to its statements."""
    reading, reader, message = lookup.reading, lookup.reader, lookup.message
    if reading.about not in (None, "user") or not (reading.requests or reading.kind == "unsure"):
        return []
    asked = _asks_of_the_user(lookup)
    if not asked and (reading.kind == "clock" or not reader.needs_the_user(message)):
        return []
    # Only a question about one detail may need an entry that the profile does not put forward.
    known, scored = [] if asked and reading.kind != "profile" else entries, []
    for rank, (hit, stated) in enumerate(islice(_telling(lookup, known), _WEIGHED), 1):
        bears = max(bearing(stated, message, reader))
        if asked or bears >= _BEARS:
            aside = replace(hit, passage=" ".join(stated))
            scored.append((bears - _WEIGHT_OF_RANK * math.log(rank), aside))
    scored.sort(key=lambda pair: -pair[0])
    searching = asked and all(hit.relevance < relevance.SURE for hit in found)
    return [hit for _, hit in scored[: _MOST_IF_SEARCHING if searching else _MOST]]


def _asks_of_the_user(lookup: Lookup) -> bool:
    """Whether it does or may: "When is the wedding?" can read as a question about the world."""
    reading = lookup.reading
    if reading.factual or reading.kind in ("unsure", "clock"):
        hint = _HINT_IF_UNSURE if reading.kind == "unsure" else _HINT
        return lookup.reader.recalling(lookup.message) > hint
    return reading.recalls


def _telling(lookup: Lookup, known: Sequence[Entry]) -> Iterator[tuple[Hit, list[str]]]:
    """The hits in which the user speaks of themselves in earnest, and what is new in each."""
    reader = lookup.reader
    hits = (hit for hit in lookup.search(lookup.message) if is_users(hit.memory))
    for place, hit in enumerate(hits):
        text = hit.memory.text
        if reader.telling(text) <= _HINT_OF_TELLING or reader.is_borrowed(
            text, _DOUBT_OF_BORROWING
        ):
            continue
        if (said := reader.read(text)).recalls or said.does in ("instructs", "retracts"):
            continue
        stated = unlearnt(hit, known, reader)
        tells = stated and (place < _FOREMOST or _plainly_tells(text, stated, reader))
        if tells and not lookup.is_played(hit.memory):
            yield hit, stated


def _plainly_tells(message: str, stated: Sequence[str], reader: Reader) -> bool:
    """A request outweighs what is told beside it, so each clause is read alone too."""
    alone = (reader.telling(clause) for sentence in stated for clause in clauses_of(sentence))
    return reader.telling(message) > _TELLING or any(each > _TELLING_ALONE for each in alone)
