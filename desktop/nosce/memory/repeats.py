"""Whether one text repeats what another says. It goes by words, so it needs no model."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

from nosce.text import sentences, words
from nosce.text.stopwords import NEGATIONS

SHORT = 2_000
"""Up to this many characters, a text is taken as a few claims, each of which may be repeated."""

_CAPITALISED = re.compile(r"(?<=[\w,;:] )[\"“'‘*]*([^\W\d_]\w+)")
_CODE = re.compile(r"(?!(19|20)\d\d$|\d+00$)(\d{4,}|(?=.*\d)\w{6,})$")
_PEOPLE = {"i", "me", "my", "mine", "we", "our", "you", "your", "yours", "user"}
_SPEAKERS = dict.fromkeys(["you", "me"], "i") | {"your": "my", "are": "am", "m": "am", "re": "am"}
_FRAMING = (
    "actually also always answer ask best call day favorite favourite forget get go good great "
    "help keep know let like live love make mind name need new note now number people remember "
    "right said say secret sure tell thing think time today told use user want way well work year"
)
_PLEASANTRIES = (
    "agree amazing appreciate awesome beautiful congrats congratulations cool course dear "
    "definitely fun glad gorgeous haha hear look lot lovely nice perfect sorry sound totally "
    "welcome wonderful wow"
)
_CLAUSE_END = re.compile(r"[,;]| [-–—] ")

_COMMON_STEMS = words.stems(f"{_FRAMING} {_PLEASANTRIES}")


def _stem(word: str) -> str:
    """A common word stands only for its inflections: "lovely" is small talk, and "love" is not."""
    stem = words.stem(word)
    inflected = len(stem) > 2 and word.endswith(("e", "s", "ed", "ing"))
    return stem if inflected or stem not in _COMMON_STEMS else word


# These frame a claim, or turn up in any long reply. Sharing one of them shows nothing.
_POLITE = frozenset(map(_stem, _PLEASANTRIES.split()))
_EVERYDAY = _POLITE | frozenset(map(_stem, _FRAMING.split()))


@dataclass(frozen=True)
class Sentence:
    text: str

    @cached_property
    def keywords(self) -> list[str]:
        return words.content_words(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(_stem, self.keywords))

    @cached_property
    def _words(self) -> list[str]:
        return words.terms(self.text).split()

    @cached_property
    def spoken(self) -> str:
        """The words in order, the same whether "I" or "you" is meant."""
        return f" {' '.join(_stem(_SPEAKERS.get(word, word)) for word in self._words)} "

    @property
    def personal(self) -> bool:
        return not _PEOPLE.isdisjoint(self._words)

    @property
    def negated(self) -> bool:
        return not NEGATIONS.isdisjoint(self._words)

    @cached_property
    def codes(self) -> frozenset[str]:
        """Such as a PIN or a password, but not a year or a round number."""
        return frozenset(filter(_CODE.match, self.keywords))

    @cached_property
    def names(self) -> frozenset[str]:
        capitalised = (word for word in _CAPITALISED.findall(self.text) if word[0].isupper())
        return frozenset(_stem(words.fold(word)) for word in capitalised) & self.stems

    @cached_property
    def telling(self) -> bool:
        """Whether it says enough to be known again elsewhere, as "Thanks, Ada" does not."""
        said = self.stems - _POLITE
        for clause in map(Sentence, _CLAUSE_END.split(self.text)):
            if not clause.personal and len(named := clause.stems - _POLITE) == 1:
                said -= named & self.names
        return bool(self.codes) or (len(said) > 1 and not said <= _EVERYDAY)

    def is_said_by(self, other: "Sentence") -> bool:
        """Whether the other says all of this, perhaps with more."""
        if not self.stems - _EVERYDAY <= other.stems:
            return False
        if self.spoken in other.spoken:
            return True
        if self.negated != other.negated or self.personal > other.personal:
            return False
        if self.codes and len(self.stems - _EVERYDAY) > 1:
            return True
        # "My sister lives in Oslo" has the words of "I live in Oslo", and is another fact.
        return self.stems <= other.stems and other.stems - self.stems <= _EVERYDAY


class Wording:
    """A text, ready to be compared."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Two claims taken for one would be found only where both are repeated.
        self.sentences = [Sentence(part) for part in sentences.split(text, "every")]
        self.stems = _union(sentence.stems for sentence in self.sentences)
        self.short = len(text) <= SHORT

    @cached_property
    def claims(self) -> list[Sentence]:
        """What it states; or, if it states nothing, what it asks. A long text has none."""
        telling = [sentence for sentence in self.sentences if self.short and sentence.telling]
        return [each for each in telling if not words.is_question(each.text)] or telling

    @cached_property
    def codes(self) -> frozenset[str]:
        return _union(sentence.codes for sentence in self.sentences)

    @cached_property
    def names(self) -> frozenset[str]:
        return _union(sentence.names for sentence in self.sentences)

    @cached_property
    def asks(self) -> bool:
        return words.is_question(self.text)

    def is_held_in(self, other: "Wording") -> bool:
        """The strictest test, for texts with no known link: the other says all that this does."""
        if not self.claims:
            return not self.short and self.text in other.text
        # "Do I live in Oslo?" does not say that I do.
        said = [each for each in other.sentences if self.asks or not words.is_question(each.text)]
        return all(any(map(claim.is_said_by, said)) for claim in self.claims)

    def adds_nothing_to(self, other: "Wording") -> bool:
        """Whether the other holds this text's claims, and this text has no question of its own."""
        telling = [sentence for sentence in self.sentences if sentence.telling]
        return other.short and not self.asks and telling == self.claims and self.is_held_in(other)

    def is_quoted_by(self, reply: "Wording") -> bool:
        """For a model's text with no known link: it gives one of the claims, or a code in one."""
        if self.asks:
            return False
        for claim in self.claims:
            if claim.codes & reply.stems:
                return True
            for sentence in reply.sentences:
                shared = claim.stems & sentence.stems
                if len(shared) < 2 or shared <= _EVERYDAY or claim.negated != sentence.negated:
                    continue
                named = claim.personal and shared & claim.names
                most = claim.stems - _EVERYDAY <= shared and 2 * len(shared) > len(claim.stems)
                if (most or named) and claim.personal <= sentence.personal:
                    return True
        return False

    def overlaps(self, derived: "Wording", known: Set[str] = frozenset()) -> bool:
        """For a text that derives from this one at some remove: half of the shorter recurs.

        ``known`` stems are those that it could as well have had from elsewhere.
        """
        if self.codes & derived.stems:
            return True

        def recurs(mine: frozenset[str], theirs: frozenset[str], least: int) -> bool:
            shared = mine & theirs
            enough = len(shared) >= max(least, min(len(mine), len(theirs)) / 2)
            return enough and any(stem not in known for stem in shared - _EVERYDAY)

        if self.short and recurs(self.stems, derived.stems, min(2, len(derived.stems))):
            return True
        # In a long text, some sentence shares two words with any other by chance.
        return any(
            recurs(mine.stems, theirs.stems, 2 if self.short else 3)
            for mine in (self.claims if self.short else self.sentences)
            for theirs in derived.sentences
        )

    def shows_in(self, derived: "Wording", known: Set[str] = frozenset()) -> bool:
        """For a text written with this one in view: one name, number or value is enough."""
        shared = self._news_in(derived, known)
        # What a short statement tells tends to come last: "My password is swordfish".
        stated = self.sentences if len(self.sentences) == 1 else self.claims
        values = {_stem(each.keywords[-1]) for each in stated if each.keywords and not self.asks}
        numbers = {stem for stem in shared if stem.isdigit() and len(stem) > 2}
        telling = self.names | derived.names | values | numbers
        return bool(shared & telling) or self.overlaps(derived, known)

    def unusual_words_in(self, derived: "Wording", known: Set[str]) -> list[str]:
        """The longer words that a short text shares with the other, which may be rare ones."""
        shared = self._news_in(derived, known)
        found = (word for claim in self.claims for word in claim.keywords)
        return [word for word in found if len(word) > 4 and _stem(word) in shared]

    def _news_in(self, derived: "Wording", known: Set[str]) -> set[str]:
        return {stem for stem in (self.stems & derived.stems) - _EVERYDAY if stem not in known}


def _union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*sets)
