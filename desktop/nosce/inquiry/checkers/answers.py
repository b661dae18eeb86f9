"""Checkers for answers of a known shape: a number, one of some options, letters, a list."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Protocol

from nosce.errors import NosceError
from nosce.inquiry.checkers.numerals import Mention, numbers
from nosce.inquiry.checkers.reading import Finder, Reader
from nosce.inquiry.checkers.statements import plain, spoken


class Checker(Protocol):
    def grade(self, reply: str, finished: bool) -> bool | None:
        """Whether the reply is right, or None if it was cut off before it gave an answer."""
        ...


@dataclass(frozen=True)
class Mentioned:
    """Grades the one answer that a reply settles on, among those that ``find`` can see."""

    find: Finder
    accepts: Callable[[str], bool]
    question: str
    topic: str = ""
    prepare: Callable[[str], str] = str

    def grade(self, reply: str, finished: bool) -> bool | None:
        text = self.prepare(plain(spoken(reply)))
        values = Reader(self.find, self.question, self.topic).read(text, finished)
        if not values:
            return False if finished else None
        return all(self.accepts(value) for value in values)


def number_answer(
    expected: int | float | str, *, question: str = "", tolerance: float = 0.0, topic: str = ""
) -> Checker:
    """A checker for a number, right to within ``tolerance`` either way.

    The ``question`` lets it tell an answer from a restated operand. ``topic`` is as for
    ``choice_answer``. Raises NosceError unless ``expected`` is one number and nothing else.
    """
    written = plain(expected) if isinstance(expected, str) else f"{Decimal(str(expected)):f}"
    found = list(numbers(written))
    if len(found) != 1 or found[0][:2] != (0, len(written)):
        raise NosceError(f"The expected answer {expected!r} is not a number.")
    if not tolerance >= 0:
        raise NosceError(f"A tolerance must be zero or more, not {tolerance}.")
    target, margin = Decimal(found[0].value), Decimal(str(tolerance))
    return Mentioned(numbers, lambda value: abs(Decimal(value) - target) <= margin, question, topic)


def matching(pattern: str, value: Callable[[str], str] = str.casefold) -> Finder:
    """A finder of a pattern's matches, each reduced to a value."""

    def find(text: str) -> Iterator[Mention]:
        for found in re.finditer(pattern, text):
            yield Mention(found.start(), found.end(), value(found[0]))

    return find


def _any_of(options: Iterable[str]) -> str:
    longest_first = sorted(options, key=len, reverse=True)
    return rf"(?i:\b(?:{'|'.join(map(re.escape, longest_first))})\b)"


def choice_answer(
    expected: str, options: Iterable[str], *, question: str, topic: str = ""
) -> Checker:
    """A checker for one of a closed set of words.

    Where the question names the right option itself, give a ``topic``: a pattern that a sentence
    must hold to be an answer rather than a restated premise, such as ``tallest``.
    """
    return Mentioned(matching(_any_of(options)), expected.casefold().__eq__, question, topic)


# "a" and "I" are words too, so they count only where no word could follow them.
_LETTER = (
    r"(?i)(?<![\w-])(?<!\w')(?:(?<=[\"'])[a-z](?=[.,]?[\"'])|[b-hj-z](?![\w'-]|\.\w)"
    r"|[ai](?=$|[.,;:!)](?!\w)| (?:is|or|and)\b| \())"
)


def letter_answer(expected: str, *, question: str, topic: str = "") -> Checker:
    """A checker for a single letter."""
    return Mentioned(matching(_LETTER), expected.casefold().__eq__, question, topic)


def _run_checker(element: str, gap: str, expected: Sequence[str], question: str) -> Checker:
    def value(run: str) -> str:
        return " ".join(re.findall(element, run)).casefold()

    def prepare(text: str) -> str:
        return re.sub(rf"(?m)(?:^|(?<=: ))({element})[,.]?\n(?={element}[,.]?$)", r"\1, ", text)

    find = matching(rf"{element}(?:{gap}{element})+", value)
    return Mentioned(find, " ".join(expected).casefold().__eq__, question, prepare=prepare)


_GAP = r"[\"']?(?:,[\"']? ?(?:and |then |and then )?| and | ?(?:[<>;→]|->) ?| - | )[\"']?"
SPELT_LETTER = r"(?<!\w')\b[A-Za-z]\b(?!'\w)"
SPELT_GAP = r"[\"']?(?: ?- ?|, ?(?:and )?| )[\"']?"


def spelling_answer(word: str, *, question: str) -> Checker:
    """A checker for a word given one letter at a time."""
    return _run_checker(SPELT_LETTER, SPELT_GAP, word, question)


def list_answer(expected: Sequence[str], *, question: str) -> Checker:
    """A checker for words, or whole numbers below 1,000, in one order."""
    numeric = all(element.isdigit() for element in expected)
    return _run_checker(r"\b\d+\b" if numeric else _any_of(expected), _GAP, expected, question)


def code_answer(expected: str, shape: str, *, question: str) -> Checker:
    """A checker for a symbol or code that fits the pattern ``shape``. Leading zeros are optional."""
    # "In", "As" and "I" are symbols too, but not where a sentence carries on from them.
    pattern = rf"(?<![\w-])(?:{shape})(?![\w'-]| (?!(?:is|or|and|for|which|from|on|in)\b)[a-z])"
    pattern = rf"(?!(?:It|The|Yes)\b|No,){pattern}"
    find = matching(pattern, lambda code: code.lstrip("0"))
    return Mentioned(find, expected.lstrip("0").__eq__, question)


def next_term_answer(expected: int, *, question: str) -> Checker:
    """A checker for the next term of a sequence, which a reply may give by writing it all out."""
    shown = [mention.value for mention in numbers(question)]
    written_out = re.compile(rf"\b{', ?'.join(shown)}, ?(?:and )?(\d+)(?:, ?\d+)*")

    def prepare(text: str) -> str:
        text = written_out.sub(r"answer: \1", text)
        return re.sub(r"^(\d+)(?:, \d+)+", r"\1", text)

    return Mentioned(numbers, str(expected).__eq__, question, "next|answer", prepare)


def passage_answer(
    expected: str, options: Iterable[str], *, passage: str, question: str, topic: str = ""
) -> Checker:
    """As ``choice_answer``. A sentence quoted from the passage may answer; a recital does not."""
    sentences = [re.escape(sentence) for sentence in re.split(r"(?<=\.) ", passage)]
    recital = re.compile(rf"(?:(?:{'|'.join(sentences)})\s*){{7,}}")
    find = matching(_any_of(options))
    return Mentioned(find, expected.casefold().__eq__, question, topic, partial(recital.sub, ""))
