"""Checkers for answers of a known shape: a number, one of some options, letters, a list."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Protocol

from nosce.errors import NosceError
from nosce.inquiry.checkers.numerals import Mention, numbers
from nosce.inquiry.checkers.reading import Finder, Reader
from nosce.inquiry.checkers.statements import plain, spoken, undecided
from nosce.text import sentences
from nosce.text.words import words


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
            return undecided(reply, finished)
        return all(self.accepts(value) for value in values)

    def decides(self, reply: str) -> bool:
        reader = Reader(self.find, self.question, self.topic)
        return reader.is_firm(self.prepare(plain(spoken(reply))))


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


def year_answer(expected: str, *, question: str) -> Checker:
    """A checker for a four-digit year, which a reply may give within a full date."""
    event = (words(question) or [""])[-1]

    def drop_other_event(clause: re.Match[str]) -> str:
        return clause[0] if any(word.startswith(event) for word in words(clause[0])) else ""

    def prepare(text: str) -> str:
        text = re.sub(r"\b[A-Z][a-z]+ \d{1,2}(?:st|nd|rd|th)?, (?=\d{4}\b)", "", text)
        return re.sub(r"(?<=\d{4}),? and [a-z][^.\n]*", drop_other_event, text)

    return Mentioned(matching(r"\b\d{4}\b"), expected.__eq__, question, prepare=prepare)


def _any_of(options: Iterable[str]) -> str:
    longest_first = sorted(options, key=len, reverse=True)
    return rf"(?i:\b(?:{'|'.join(map(re.escape, longest_first))})\b)"


def option_finder(options: Sequence[str], aliases: Mapping[str, str] | None = None) -> Finder:
    """A finder of the options, their plurals, and their ``aliases`` (keyed in lower case)."""
    forms = {f"{option}{ending}".casefold(): option for ending in ("s", "") for option in options}
    forms.update(aliases or {})
    return matching(_any_of(forms), lambda form: forms.get(form.casefold(), form).casefold())


def choice_answer(
    expected: str, options: Sequence[str], *, question: str, topic: str = ""
) -> Checker:
    """A checker for one of a closed set of words.

    Where the question names the right option itself, give a ``topic``: a pattern that a sentence
    must hold to be an answer rather than a restated premise, such as ``tallest``.
    """
    return Mentioned(option_finder(options), expected.casefold().__eq__, question, topic)


# "a" and "I" are words too, so they count only where no word could follow them.
_LETTER = (
    r"(?i)(?<![\w-])(?<!\w')(?:(?<=[\"'])[a-z](?=[.,]?[\"'])|[b-hj-z](?![\w'-]|\.\w)"
    r"|[ai](?=$|[.,;:!)](?!\w)| (?:is|or|and)\b| \())"
)


def letter_answer(expected: str, *, question: str, topic: str = "") -> Checker:
    """A checker for a single letter."""
    return Mentioned(matching(_LETTER), expected.casefold().__eq__, question, topic)


def _in_one_line(text: str) -> str:
    text = re.sub(r"\b[A-Z][:.)] (?=\w{2,}(?:[,.\n]|$))", "", text)
    return re.sub(r"(?m)(?:^|(?<=: ))(\w+)[,.]?\n(?=\w+[,.]?$)", r"\1, ", text)


@dataclass(frozen=True)
class _Run:
    """Grades a series of elements, each of which fits the pattern ``element``."""

    element: str
    gap: str
    expected: Sequence[str]
    question: str

    def grade(self, reply: str, finished: bool) -> bool | None:
        # The last part takes in a made-up element at the end, which spoils the series.
        series = rf"{self.element}(?:{self.gap}{self.element})+(?:, \w+(?=[,.]|$))*"
        find = matching(series, lambda run: " ".join(w for w in words(run) if w not in _LINKS))
        right = " ".join(self.expected).casefold()
        grade = Mentioned(find, right.__eq__, self.question, "", _in_one_line).grade(
            reply, finished
        )
        if grade is None:
            runs = find(_in_one_line(plain(spoken(reply))))
            if any(len(run.value.split()) > len(self.expected) + 1 for run in runs):
                return False
        return grade


_LINKS = ("and", "then")
_GAP = r"[\"']?(?:,[\"']? ?(?:and |then |and then )?| and | ?(?:[<>;→]|->) ?| - | )[\"']?"
SPELT_LETTER = r"(?<!\w')\b[A-Za-z]\b(?!'\w)"
SPELT_GAP = r"[\"']?(?: ?- ?|, ?(?:and )?| )[\"']?"


def spelling_answer(word: str, *, question: str) -> Checker:
    """A checker for a word given one letter at a time."""
    return _Run(SPELT_LETTER, SPELT_GAP, word, question)


def list_answer(expected: Sequence[str], *, question: str) -> Checker:
    """A checker for words, or whole numbers below 1,000, in one order."""
    numeric = all(element.isdigit() for element in expected)
    return _Run(r"\b\d+\b" if numeric else _any_of(expected), _GAP, expected, question)


def code_answer(expected: str, shape: str, *, question: str) -> Checker:
    """A checker for a symbol or code that fits the pattern ``shape``, leading zeros aside."""
    # "In", "As" and "I" are symbols too, but not where a sentence carries on from them.
    pattern = rf"(?<![\w-])(?:{shape})(?![\w'-]| (?!(?:is|or|and|for|which|from|on|in)\b)[a-z])"
    pattern = rf"(?!(?:It|The|Yes)\b|No,){pattern}"
    find = matching(pattern, lambda code: code.lstrip("0"))
    return Mentioned(find, expected.lstrip("0").__eq__, question)


def quantity_answer(expected: int, *, question: str) -> Checker:
    """A checker for a whole number of units, which "2 weeks and 3 days" is not."""

    def prepare(text: str) -> str:
        text = re.sub(r",? and 0 \w+", "", text)
        return re.sub(r"(?<=\d) ([a-z]+),? and (?=\d+ [a-z]+\W*$)", r" \1 or ", text, flags=re.M)

    return Mentioned(numbers, str(expected).__eq__, question, prepare=prepare)


def next_term_answer(expected: int, *, question: str) -> Checker:
    """A checker for the next term of a sequence, which a reply may give by writing it all out."""
    shown = [mention.value for mention in numbers(question)]
    written_out = re.compile(rf"\b{', ?'.join(shown)}, ?(?:and )?(\d+)(?:, ?\d+)*")

    def prepare(text: str) -> str:
        text = written_out.sub(r"answer: \1", text)
        return re.sub(r"^(\d+)(?:, \d+)+", r"\1", text)

    return Mentioned(numbers, str(expected).__eq__, question, "next|answer", prepare)


def passage_answer(
    expected: str, options: Sequence[str], *, passage: str, question: str, topic: str = ""
) -> Checker:
    """As ``choice_answer``. A sentence quoted from the passage may answer; a recital does not."""
    quotes = map(re.escape, sentences.split(passage))
    recital = re.compile(rf"(?:(?:{'|'.join(quotes)})\s*){{7,}}")
    accepts = expected.casefold().__eq__
    return Mentioned(option_finder(options), accepts, question, topic, partial(recital.sub, ""))
