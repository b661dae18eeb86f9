"""What the user has said of themselves in passing, for a message that depends on their life.

"What sport do I play?" is so unlike "missed badminton today" that its relevance is next to nothing.
But few messages tell of their writer, and among those it ranks high.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from nosce.chat.notes.lookup import Lookup
from nosce.chat.reading import bearing
from nosce.memory import Hit, relevance
from nosce.memory.types import is_users
from nosce.text import sentences

_READ, _WEIGHED = 20, 8
_MOST_IF_SEARCHING, _MOST = 4, 2
_HINT_OF_TELLING, _TELLING, _TELLING_ALONE = 0.05, 0.2, 0.4
_HINT_OF_RECALLING = 0.15
_BEARS = 0.3
_WEIGHT_OF_RANK = 0.1


def asides_for(lookup: Lookup, found: Sequence[Hit], learnt: Collection[str]) -> list[Hit]:
    """The best first. ``learnt`` is the profile's sources, whose entries serve a request."""
    reading, reader = lookup.reading, lookup.reader
    if reading.about not in (None, "user") or reading.does not in ("asks", "sets a task"):
        return []
    if reading.kind in ("profile", "clock"):
        return []
    hinted = reader.recalling(lookup.message) > _HINT_OF_RECALLING
    asked = reading.recalls or (hinted and reading.factual)
    if not asked and not reader.needs_the_user(lookup.message):
        return []
    asked = asked or reading.kind == "unsure"
    scored = []
    for rank, (hit, stated) in enumerate(_telling(lookup, () if asked else learnt)[:_WEIGHED], 1):
        bears = max(bearing(stated, lookup.message, reader))
        if asked or bears >= _BEARS:
            signals = {**hit.signals, "relevance": relevance.LIKELY}
            aside = replace(hit, passage=" ".join(stated), signals=signals)
            scored.append((bears - _WEIGHT_OF_RANK * math.log(rank), aside))
    scored.sort(key=lambda pair: -pair[0])
    searching = asked and all(hit.relevance < relevance.SURE for hit in found)
    return [hit for _, hit in scored[: _MOST_IF_SEARCHING if searching else _MOST]]


def _telling(lookup: Lookup, without: Collection[str]) -> list[tuple[Hit, list[str]]]:
    """The hits in which the user speaks of themselves in earnest, less what they ask there."""
    reader, found = lookup.reader, []
    hits = [hit for hit in lookup.search(lookup.message) if is_users(hit.memory)]
    for hit in hits[:_READ]:
        text = hit.memory.text
        if hit.memory.id in without or (telling := reader.telling(text)) <= _HINT_OF_TELLING:
            continue
        said = reader.read(text)
        if said.recalls or said.does in ("instructs", "retracts") or reader.is_borrowed(text):
            continue
        senses = reader.senses(sentences.split(hit.passage))
        stated = [sense for sense in senses if sense.informs and sense.kind != "asks"]
        # A request outweighs what is told beside it.
        tells = any(
            telling > _TELLING or each.kind == "mixed" or reader.telling(each.text) > _TELLING_ALONE
            for each in stated
        )
        if tells and not lookup.is_played(hit.memory):
            found.append((hit, [sense.text for sense in stated]))
    return found
