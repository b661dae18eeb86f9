"""Finds past questions that are worded like a new one, with no need of the encoder."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nosce.text.stopwords import STOPWORDS
from nosce.text.words import as_written, stem

_OPERATORS = frozenset("-+*/×÷")
_QUOTED = re.compile(r"\"[^\"]{1,40}\"|“[^”]{1,40}”")
_NAME = re.compile(r"(?<=[\w,] )(?!I\b)[A-Z]\w*")
_NAME_WEIGHT = 0.7
_BREVITY = re.compile(r"(?i)(?<=[.?]) (?:just|answer|give only|keep it|reply with)\b[^.?]*\.$")


class Likeness:
    """Cosine similarity over content words.

    Which name or number a question is about says nothing of its kind. So all names are one term,
    a number counts as its length, and quoted text is left out.
    """

    def __init__(self, questions: Sequence[str]) -> None:
        self._count = len(questions)
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, question in enumerate(questions):
            for term in _terms(question):
                self._postings[term].append(number)
        squares: Counter[int] = Counter()
        for term, numbers in self._postings.items():
            squares.update(dict.fromkeys(numbers, _weight(term) ** 2))
        self._norms = np.sqrt([squares[number] or 1 for number in range(self._count)])

    def to(self, question: str) -> NDArray[np.float64]:
        """The similarity of each past question, from 0 to 1."""
        scores, norm = np.zeros(self._count), 0.0
        for term in _terms(question):
            norm += _weight(term) ** 2
            scores[self._postings.get(term, [])] += _weight(term) ** 2
        return np.asarray(scores / self._norms / math.sqrt(norm or 1))


def _weight(term: str) -> float:
    return _NAME_WEIGHT if term == "name_" else 1.0


def _terms(question: str) -> set[str]:
    text, names = _NAME.subn("", _QUOTED.sub("", _BREVITY.sub("", question)))
    terms = {"name_"} if names else set()
    terms |= _OPERATORS.intersection(text)
    for token in (found[0] for found in as_written(text.casefold())):
        if token[0].isdigit():
            terms.update(f"{len(part)} digits" for part in token.replace(",", "").split("."))
        elif token not in STOPWORDS:
            terms.add(stem(token))
    return terms
