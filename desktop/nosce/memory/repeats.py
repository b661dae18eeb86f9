"""Whether one text repeats what another says. It goes by words, so it needs no model."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

from nosce.text import sentences, words
from nosce.text.stopwords import NEGATIONS, STOPWORDS

SHORT = 2_000
"""Up to this many characters, a text is taken as a few claims, each of which may be repeated."""

_CAPITALISED = re.compile(r"(?<=[\w,;:] )[\"“'‘*]*([^\W\d_]\w+)")
_CODE = re.compile(r"(?!(19|20)\d\d$|\d+00$)(\d{4,}|(?=.*\d)\w{6,})$")
_FIGURE = re.compile(r"\d+(?:(?:[,.'’/]| ?[-–] ?|\s)\d+)+")
_LONGEST_FIGURE = 20
# A word of this many letters, or a number of this many digits, does not recur by chance.
_RARE_LETTERS, _RARE_DIGITS = 8, 5
_LONG_WORD = 6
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


@lru_cache(2**16)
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
        return _names(self.text) & self.stems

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
        self.short = len(text) <= SHORT

    @cached_property
    def sentences(self) -> list[Sentence]:
        # Two claims taken for one would be found only where both are repeated.
        return [Sentence(part) for part in sentences.split(self.text, "every")]

    @cached_property
    def opening(self) -> "Wording":
        return Wording(self.text[:SHORT])

    @cached_property
    def _keywords(self) -> list[str]:
        return words.content_words(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(_stem, self._keywords))

    @cached_property
    def tokens(self) -> frozenset[str]:
        """The stems, and each number that "739-146" or "$84,000.00" could be a spelling of."""
        figures: set[str] = set()
        for groups in (re.findall(r"\d+", each) for each in _FIGURE.findall(self.text)):
            for start in range(len(groups)):
                ends = range(start + 2, min(len(groups), start + _LONGEST_FIGURE) + 1)
                figures.update("".join(groups[start:end]) for end in ends)
        return self.stems | figures

    @cached_property
    def english(self) -> bool:
        """Only then are its common words known. In another language, length has to stand in."""
        said = words.words(self.text[:SHORT])
        return 4 * sum(word in STOPWORDS for word in said) > len(said)

    @cached_property
    def telling_words(self) -> frozenset[str]:
        found = frozenset(each for each in self.tokens - _EVERYDAY if each.strip("0"))
        if self.english:
            return found
        short = {_stem(w) for w in self._keywords if w.isalpha() and len(w) < _LONG_WORD}
        return found - (short - {name for name in self.names if len(name) >= _LONG_WORD - 1})

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_stem(word): word for word in self._keywords}

    @cached_property
    def claims(self) -> list[Sentence]:
        """What it states; or, if it states nothing, what it asks. A long text has none."""
        telling = (
            [sentence for sentence in self.sentences if sentence.telling] if self.short else []
        )
        return [each for each in telling if not words.is_question(each.text)] or telling

    @property
    def is_telling(self) -> bool:
        """Whether it says enough that another text in the same words is the same text."""
        return bool(self.claims) or not self.short

    @cached_property
    def codes(self) -> frozenset[str]:
        return frozenset(filter(_CODE.match, [*self._keywords, *(self.tokens - self.stems)]))

    @cached_property
    def names(self) -> frozenset[str]:
        return _names(self.text) & self.stems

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

    def shared_with(self, other: "Wording") -> frozenset[str]:
        """The telling words that the other has too, perhaps with another ending, or in pieces."""
        shared = self.telling_words & other.tokens
        if not self.short:
            return shared
        terms = f" {words.terms(other.text)}"
        for stem in self.telling_words - shared:
            word = self._spellings.get(stem, stem)
            if word.isalpha():
                root = word[: max(_LONG_WORD, len(word) - 2)]
                found = len(word) >= _LONG_WORD and f" {root}" in terms
            else:
                found = stem in self.codes and not stem.isdigit() and stem in terms.replace(" ", "")
            shared |= {stem} if found else set()
        return shared

    def is_repeated_in(self, derived: "Wording") -> bool:
        """``shows_in``, where nothing is known of what else the other could have drawn on."""
        shared = self.shared_with(derived)
        return self.shows_in(derived, shared) or bool(self.rare_among(shared, faint=True))

    def shows_in(self, derived: "Wording", news: Set[str], *, faint: bool = False) -> bool:
        """For a text written with this one in view: one name, number or value is enough.

        ``news`` is the part of ``shared_with`` that it cannot have had from elsewhere. Where the
        link is ``faint``, it takes two words of a claim in one sentence.
        """
        numbers = {stem for stem in news if stem.isdigit() and len(stem) > 2}
        if not self.short:
            named = self.english and news & self.names & derived.names
            return bool(numbers or named or news & self.codes) or self._shares_a_run(derived, news)
        if self.is_held_in(derived) or self._overlaps(derived, news, faint or not self.english):
            return True
        if not self.english:  # German, for one, gives every noun a capital.
            return not faint and bool(numbers or news & self.codes)
        # What a short statement tells tends to come last: "My password is swordfish".
        stated = self.sentences if len(self.sentences) == 1 else self.claims
        values = {_stem(each.keywords[-1]) for each in stated if each.keywords and not self.asks}
        return not faint and bool(
            numbers or news & (self.codes | self.names | derived.names | values)
        )

    def rare_among(self, news: Set[str], *, faint: bool) -> list[str]:
        """Those of these stems, as words, that tell something alone if the home has no other."""
        letters = _RARE_LETTERS if faint or not (self.short and self.english) else 5
        spelt = ((stem, self._spellings.get(stem, stem)) for stem in news)
        return [
            word
            for stem, word in spelt
            if stem in self.names or len(word) >= (_RARE_DIGITS if word.isdigit() else letters)
        ]

    def _overlaps(self, derived: "Wording", news: Set[str], faint: bool) -> bool:
        """Whether half of the shorter recurs, taking the two whole or a sentence of each."""

        def recurs(mine: frozenset[str], theirs: frozenset[str], least: int) -> bool:
            shared = mine & theirs
            counted = shared & self.telling_words if faint else shared
            enough = len(counted) >= least and 2 * len(shared) >= min(len(mine), len(theirs))
            return enough and not shared.isdisjoint(news)

        if not faint and recurs(self.stems, derived.stems, min(2, len(derived.stems))):
            return True
        pairs = ((mine, theirs) for mine in self.claims for theirs in derived.sentences)
        return bool(news) and any(recurs(mine.stems, theirs.stems, 2) for mine, theirs in pairs)

    def _shares_a_run(self, derived: "Wording", news: Set[str]) -> bool:
        """In a long text, some sentence shares two words with any other by chance."""
        runs = (run for run in _runs(derived.text) if not news.isdisjoint(run))
        return any(hash(run) in self._run_hashes for run in runs)

    @cached_property
    def _run_hashes(self) -> frozenset[int]:
        return frozenset(map(hash, _runs(self.text)))


def _names(text: str) -> frozenset[str]:
    return frozenset(_stem(words.fold(w)) for w in _CAPITALISED.findall(text) if w[0].isupper())


def _runs(text: str) -> Iterable[tuple[str, str, str]]:
    """Each three content words in a row."""
    said = [_stem(word) for word in words.terms(text).split() if word not in STOPWORDS]
    return zip(said, said[1:], said[2:], strict=False)
