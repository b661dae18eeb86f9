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
from nosce.memory import Hit, relevance
from nosce.memory.types import is_users
from nosce.text import sentences

_WEIGHED = 12
_MOST_IF_SEARCHING, _MOST = 5, 2
_TELLING, _TELLING_ALONE = 0.2, 0.3
_HINT, _HINT_IF_UNSURE = 0.15, 0.08
# A longer request reads as mixed for the setting that it gives its task.
_LONGEST_MIXED = 200
_BEARS = 0.3
_WEIGHT_OF_RANK = 0.1


def asides_for(lookup: Lookup, found: Sequence[Hit], entries: Sequence[Entry]) -> list[Hit]:
    """The best first, each cut to its statements and raised to a likely relevance."""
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
            signals = {**hit.signals, "relevance": relevance.LIKELY}
            aside = replace(hit, passage=" ".join(stated), signals=signals)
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
        if not is_users(hit.memory) or (telling := reader.telling(hit.memory.text)) <= 0:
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
        tells = any(
            telling > _TELLING
            or (each.kind == "mixed" and len(hit.memory.text) <= _LONGEST_MIXED)
            or reader.telling(each.text) > _TELLING_ALONE
            for each in stated
        )
        if tells and not lookup.is_played(hit.memory):
            yield hit, [each.text for each in stated]
