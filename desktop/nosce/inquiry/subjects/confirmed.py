"""Keeps the profile in step with the guesses that the user confirms, corrects and removes."""

from collections.abc import Sequence

from nosce.chat.profile import Entry, Profile
from nosce.chat.profile.entries import PINNED
from nosce.inquiry.subjects.persons import INTERESTED, as_the_user
from nosce.inquiry.subjects.quotes import Quote
from nosce.memory import Memories, Memory
from nosce.record import row_id
from nosce.selfmodel import Belief, Hypothesis
from nosce.selfmodel.forms import GuessTest
from nosce.text import clauses, words

_OWN_FACTS = """
    SELECT id FROM derivations CROSS JOIN memories ON id = memory_id
    WHERE origin_id = ? AND kind = 'fact' AND NOT forgotten ORDER BY id
"""


def in_their_words(hypothesis: Hypothesis) -> str | None:
    """A statement or an interest, as the user would say it."""
    form = hypothesis.form
    if not isinstance(form, GuessTest):
        return None
    return {"statement": form.about, "interest": INTERESTED + form.about}.get(form.by)


class InProfile:
    """One belief's entries. Call it inside ``record.write()``.

    Words that no message has, such as a correction, are stored as a fact to be their source.
    """

    def __init__(self, memories: Memories, belief: Belief, quotes: Sequence[Quote]) -> None:
        self._memories, self._belief, self._quotes = memories, belief, quotes
        self._profile = Profile(memories.record, memories)

    def confirm(self) -> None:
        if (text := in_their_words(self._belief.hypothesis)) is None:
            return
        origin = [quote.memory_id for quote in self._quotes if quote.bearing == "origin"]
        self._hold(text, self._memories.get(origin[0]) if origin else None)

    def correct(self, text: str) -> None:
        wrong, earlier = self._entries(), self._facts()
        fact = self._fact(as_the_user(text))
        entry = self._hold(fact.text, fact)
        for old in (each for each in wrong if each.id != entry.id):
            if old.id.startswith(PINNED) or entry.id.startswith(PINNED):
                self._profile.remove(old.id)
            else:
                self._profile.replace(old.id, entry.id)
        # `forget` would take the belief too, for having their words.
        with self._memories.record.write() as db:
            gone = [[row_id(each.id)] for each in earlier if each.id != fact.id]
            db.executemany("UPDATE memories SET forgotten = 1 WHERE id = ?", gone)

    def remove(self) -> None:
        for entry in self._entries():
            if entry in self._profile.all():  # One may have gone with its successor.
                self._profile.remove(entry.id)

    def _hold(self, text: str, source: Memory | None) -> Entry:
        twins = sorted(self._saying([text]), key=lambda entry: entry.standing != "held")
        entry = twins[0] if twins else self._profile.add(text, source=source or self._fact(text))
        if entry.standing != "held":
            self._profile.restore(entry.id)
        return entry

    def _entries(self) -> list[Entry]:
        """Those for the user's correction, or else for the guess."""
        guess = in_their_words(self._belief.hypothesis)
        return self._saying([fact.text for fact in self._facts()] or ([guess] if guess else []))

    def _saying(self, texts: Sequence[str]) -> list[Entry]:
        """The model may have reworded an entry. One that the user has edited is its own."""
        gists = set(map(_gist, texts))
        return [
            entry
            for entry in self._profile.all()
            if _gist(entry.text) in gists
            or (entry.wording == "model" and _gist(entry.quote) in gists)
        ]

    def _fact(self, text: str) -> Memory:
        fact = self._memories.add(text, "fact", derived_from=[self._belief.memory_id])
        self._profile.mark_read(fact)
        return fact

    def _facts(self) -> list[Memory]:
        rows = self._memories.record.all(_OWN_FACTS, [row_id(self._belief.memory_id)])
        return self._memories.many([str(row[0]) for row in rows])


def _gist(text: str) -> tuple[frozenset[str] | str, bool]:
    """The same for "I still live in Oslo." as for "I live in Oslo", but not for its denial."""
    negated = any(clause.negated for clause in clauses.split(text))
    return words.stems(text) or words.terms(text), negated
