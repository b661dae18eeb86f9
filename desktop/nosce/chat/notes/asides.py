"""What the user has said of themselves in passing, for a message that depends on their life.

"What sport do I play?" is so unlike "missed badminton today" that its relevance is next to nothing.
But few messages tell of their writer, and among those it ranks high.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from nosce.chat.notes.lookup import Lookup
from nosce.chat.profile import Entry
from nosce.chat.reading import bearing
from nosce.chat.reading.statements import clauses_of
from nosce.memory import Hit, relevance
from nosce.memory.types import is_users
from nosce.text import sentences

_WEIGHED = 12
_MOST_IF_SEARCHING, _MOST = 4, 2
_HINT_OF_TELLING, _TELLING, _TELLING_ALONE = 0.05, 0.25, 0.45
_HINT, _HINT_IF_UNSURE = 0.15, 0.08
_BEARS = 0.3
_WEIGHT_OF_RANK = 0.1


def asides_for(lookup: Lookup, found: Sequence[Hit], entries: Sequence[Entry]) -> list[Hit]:
    """The best first, each cut to its statements."""
    reading, reader, message = lookup.reading, lookup.reader, lookup.message
    if reading.about not in (None, "user") or not (reading.requests or reading.kind == "unsure"):
        return []
    hint = _HINT_IF_UNSURE if reading.kind == "unsure" else _HINT
    may_recall = reading.factual or reading.kind == "unsure"
    asked = reading.recalls or (may_recall and reader.recalling(message) > hint)
    if reading.kind == "clock" or not (asked or reader.needs_the_user(message)):
        return []
    # Only a question about one detail may need an entry that the profile does not put forward.
    known = [] if asked and reading.kind != "profile" else entries
    hits, scored = lookup.search(message), []
    for rank, (hit, stated) in enumerate(islice(_telling(hits, known, lookup), _WEIGHED), 1):
        bears = max(bearing(stated, message, reader))
        if asked or bears >= _BEARS:
            aside = replace(hit, passage=" ".join(stated))
            scored.append((bears - _WEIGHT_OF_RANK * math.log(rank), aside))
    scored.sort(key=lambda pair: -pair[0])
    searching = asked and all(hit.relevance < relevance.SURE for hit in found)
    return [hit for _, hit in scored[: _MOST_IF_SEARCHING if searching else _MOST]]


def _telling(
    hits: Sequence[Hit], known: Sequence[Entry], lookup: Lookup
) -> Iterator[tuple[Hit, list[str]]]:
    """The hits in which the user speaks of themselves in earnest, and what is new in each."""
    reader = lookup.reader
    for hit in hits:
        telling = reader.telling(hit.memory.text) if is_users(hit.memory) else 0
        if telling <= _HINT_OF_TELLING:
            continue
        said = reader.read(hit.memory.text)
        if said.recalls or said.does in ("instructs", "retracts"):
            continue
        if reader.is_borrowed(hit.memory.text):
            continue
        quotes = [entry.quote for entry in known if entry.source.id == hit.memory.id]
        parts = sentences.split(hit.passage)
        new = [part for part in parts if not any(part in q or q in part for q in quotes)]
        stated = [each for each in reader.senses(new) if each.informs and each.kind != "asks"]
        # A request outweighs what is told beside it.
        clauses = (clause for each in stated for clause in clauses_of(each.text))
        tells = telling > _TELLING or any(reader.telling(c) > _TELLING_ALONE for c in clauses)
        if stated and tells and not lookup.is_played(hit.memory):
            yield hit, [each.text for each in stated]
