"""Cuts a sentence into clauses, and finds the figures, names and negation of each."""

import re
from dataclasses import dataclass

from nosce.text import numbers, words
from nosce.text.stopwords import NEGATIONS, STOPWORDS

# The comma of "May 3, 2025" ends nothing.
_END = re.compile(r"(?<!\d),\s|,\s(?!\d{4}\b)|[;:]\s|[，；]|\s(?:[-–—]|and|but)\s")
_AROUND_DIGITS = re.compile(r"(?<=\d)(?:(?:st|nd|rd|th)\b|,(?=\d{3})|\.00\b)")


@dataclass(frozen=True)
class Clause:
    """``said`` is every word, folded, with numbers in digits. The sets hold stems."""

    said: tuple[str, ...]
    terms: frozenset[str]
    figures: frozenset[str]
    names: frozenset[str]
    negated: bool


def split(sentence: str) -> list[Clause]:
    """An item of a list is a clause too."""
    return [clause for part in _END.split(sentence) if (clause := _clause(part)).said]


def cuts(sentence: str) -> list[tuple[str, str]]:
    """What is before and after each end of a clause."""
    return [(sentence[: end.start()], sentence[end.end() :]) for end in _END.finditer(sentence)]


def _clause(text: str) -> Clause:
    folded = _AROUND_DIGITS.sub("", words.fold(text))
    folded = re.sub(numbers.IN_WORDS, lambda match: str(numbers.value_of(match[0])), folded)
    said = tuple(re.findall(r"\d+|[^\d\s]+", words.terms(folded)))
    telling = [word for word in said if word not in STOPWORDS and not _negates(word)]
    terms = frozenset(map(words.stem, telling))
    written = [match[0] for match in words.as_written(text)]
    # A capital that opens a clause is taken for a name's only as in "Rex is".
    opener = 0 if {"is", "was", "has", "s"}.intersection(said[1:2]) else 1
    names = terms & {words.stem(words.fold(w)) for w in written[opener:] if w[0].isupper()}
    figures = frozenset(filter(str.isdigit, terms))
    return Clause(said, terms, figures, names, any(map(_negates, said)))


def _negates(word: str) -> bool:
    """People leave the apostrophe out of "can't"."""
    return word in NEGATIONS or (len(word) > 3 and word.endswith("nt") and word[:-1] in STOPWORDS)
