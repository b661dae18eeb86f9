"""The checker for a paragraph that was asked for several facts, each a name or a number."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nosce.answering.claims import ClaimSpan, claim_spans
from nosce.inquiry.checkers.statements import spoken, undecided

# A year is not mistaken for the day before it.
_YEAR_DIGITS = 3


class Fact(NamedTuple):
    """One of the ``cues`` leads up to its value, in a sentence that states it."""

    cues: tuple[str, ...]
    accepted: tuple[str, ...]


class Stated(NamedTuple):
    """Where a reply gives a value for a fact."""

    start: int
    end: int
    right: bool


@dataclass(frozen=True)
class Facts:
    """Passes a reply that gets none wrong, and leaves out one at most."""

    facts: Sequence[Fact]
    question: str

    def grade(self, reply: str, finished: bool) -> bool | None:
        verdicts = [each.right for each in self.stated(spoken(reply))]
        if not all(verdicts):
            return False
        return len(verdicts) >= len(self.facts) - 1 or undecided(reply, finished)

    def stated(self, reply: str) -> list[Stated]:
        """A right value counts anywhere. A wrong one is the first of its sort after a cue."""
        claims, plain = claim_spans(reply, self.question), _unaccented(reply)
        mentions = [[*_mentions(fact.accepted, plain)] for fact in self.facts]
        taken = [span for spans in mentions for span in spans]
        found = [Stated(*min(spans), True) for spans in mentions if spans]
        for fact in (fact for fact, spans in zip(self.facts, mentions, strict=True) if not spans):
            free = (c for c in claims if not any(a < c.key[1] and c.key[0] < b for a, b in taken))
            if wrong := next((c for c in free if _is_a_value(c, fact, plain)), None):
                found.append(Stated(*wrong.key, False))
                taken.append(wrong.key)
        return sorted(set(found))


def _is_a_value(claim: ClaimSpan, fact: Fact, reply: str) -> bool:
    key, value = reply[slice(*claim.key)], fact.accepted[0]
    cued = any(_mentions(fact.cues, reply[claim.sentence[0] : claim.key[0]]))
    if value.isdigit():
        digits = max(map(len, re.findall(r"\d+", key)), default=0)
        fits = digits > 0 and (digits >= _YEAR_DIGITS) == (len(value) >= _YEAR_DIGITS)
    else:
        fits = not re.search(r"\d", key)
    return cued and fits and not claim.flat


def _mentions(texts: Sequence[str], reply: str) -> Iterator[tuple[int, int]]:
    for text in texts:
        pattern = rf"(?i)(?<!\w){re.escape(_unaccented(text))}(?!\w)"
        yield from (found.span() for found in re.finditer(pattern, reply))


def _unaccented(text: str) -> str:
    """Of the same length."""
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in text.replace("’", "'"))
