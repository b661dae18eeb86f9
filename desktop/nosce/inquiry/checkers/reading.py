"""Working out which answer a reply gives, without knowing which one is right.

A reply mentions many possible answers: the question's own terms, steps of working, asides. Each
statement is reduced to what it asserts, and then one statement is taken as the answer.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from nosce.inquiry.checkers.numerals import Mention, numbers
from nosce.inquiry.checkers.statements import Statement, plain, split
from nosce.text.words import words

Finder = Callable[[str], Iterable[Mention]]

# How far around a mention its wording is read, in characters.
_REACH = 60
_FILLER = r"(?:\W|\b(?:the|an?|letter|word|number|about|approximately|exactly|simply|just|also)\b)*"
_OPERATOR = r"(?:[+×÷/^]|\b(?:x|plus|minus|times|(?:multiplied|divided) by)\b)"

DENIED = re.compile(
    rf"(?i)(?:\bnot|n't|\bnever|\bnor|\b(?:rather than|instead of))(?: be)?{_FILLER}$"
)
DENIED_AFTER = re.compile(r"(?i)[\"']? (?:is|was|would be)(?: not|n't| wrong| incorrect)\b")
MARKED = re.compile(
    r"(?i)\b(?:answer|final (?:result|product|sum))(?: to .{1,60}?)?(?: is| would be|:| =)"
)
CORRECTION = re.compile(r"(?i)\b(?:actually|wait|correction|i meant?|my mistake)\b")
CONCLUSION = re.compile(r"(?i)(?:so|therefore|thus|hence|in conclusion|in total|this means)\b")

_RESULT = re.compile(
    r"(?i)(?:[=≈]|\b(?:is|are|was|be|equals?|equal to|gets?|gives?(?: us| you)?|makes?)\b)"
    rf"{_FILLER}$"
)
_OPERAND_BEFORE = re.compile(rf"(?i)(?:{_OPERATOR}|[\d)] ?-) ?\(?$")
_OPERAND_AFTER = re.compile(rf"(?i)\)? ?(?:{_OPERATOR}|-) ?\(?\d")
_REFERENCE = re.compile(
    r"(?i)\b(?:than|after|before|from|followed by|remainder(?: of| is)?|carry(?: over)?)"
    r" (?:the |an? )?[\"']?$"
)
_ASIDE = re.compile(r"(?i),? \b(?:because|since|which|as there|while|whereas|followed by)\b| \(")
_ALTERNATIVE = re.compile(r"(?i)[\"']?(?: \w+)?,? or (?:maybe |perhaps |possibly )?[\"']?")
_LISTED = re.compile(r"(?i)[\"']?(?:,[\"']? ?(?:and )?| and | ?[<>] ?)[\"']?")
_WORKING = re.compile(
    r"(?i)\b(?:steps?|first,|let's|let me|we (?:need|can|start|first)|start(?:s|ed|ing)?|initially"
    r"|carry|borrow|write down|break|for example|to (?:find|solve|calculate))(?!\w)"
)
_IT_IS = re.compile(
    r"(?i)(?:^|, |\bso )(?:it|that|he|she|the (?:letter|city|name|number))"
    rf"(?: is|'s| (?:would|must) be| lives in| works as){_FILLER}$"
)
_ONWARD = re.compile(r"(?i)(?:then|next|now|finally|after|and)\b")


@dataclass(frozen=True)
class _Assertion:
    values: frozenset[str]
    text: str
    marked: bool
    """It is announced as the answer."""
    direct: bool
    """It restates the question with a result, or is nothing but an answer at the start."""
    opening: bool
    """It is the first statement, and shows no sign of being a step on the way."""
    given: bool
    """Its value is one of the question's own."""


def before(text: str, position: int) -> str:
    return text[max(0, position - _REACH) : position]


def _groups(text: str, mentions: Sequence[Mention]) -> list[list[Mention]]:
    """Mentions that could be answers. Alternatives share a group; plain lists are left out."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        gap = text[runs[-1][-1].end : mention.start] if runs else ""
        if runs and (_ALTERNATIVE.fullmatch(gap) or _LISTED.fullmatch(gap)):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    groups = []
    for run in runs:
        lead, end = before(text, run[0].start), run[-1].end
        if len(run) == 2 and _REFERENCE.search(lead) and text[run[0].end] == ",":
            run, lead = run[1:], ""
        if len(run) > 1 and " or " not in text[run[0].start : end]:
            # "2 + 3 = 5, and 5 + 2 = 10" is two clauses, not a list.
            if not lead.endswith("= "):
                continue
            run, end = run[:1], run[0].end
        if not (
            any(pattern.search(lead) for pattern in (DENIED, _OPERAND_BEFORE, _REFERENCE))
            or any(pattern.match(text, end) for pattern in (DENIED_AFTER, _OPERAND_AFTER))
        ):
            groups.append(run)
    return groups


def _goes_on(text: str) -> bool:
    """Whether its last words begin a second thought, or a conclusion."""
    last = text.rpartition(" ")[2].rpartition("\n")[2]
    return bool(CORRECTION.match(last) or CONCLUSION.match(last) or _WORKING.search(text))


class Reader:
    """Reads replies to one question.

    ``topic`` is for questions whose answer is among their own terms: a pattern that a sentence
    must hold to be an answer rather than a restated premise, such as ``tallest``.
    """

    def __init__(self, find: Finder, question: str, topic: str = "") -> None:
        self._find = find
        self._topic = re.compile(rf"(?i)\b(?:{topic})\b") if topic else None
        question = plain(question)
        self._question = " ".join(words(question))
        self._givens = {mention.value for mention in find(question)}
        self._terms = self._terms_of(question)

    def read(self, text: str, finished: bool) -> frozenset[str]:
        """The answer in a plain text: none, one, or several if it hedges."""
        answer = self._answer(text, finished)
        return answer.values if answer else frozenset()

    def is_firm(self, text: str) -> bool:
        """Whether an unfinished text has announced its answer, or given it outright."""
        answer = self._answer(text, False)
        return answer is not None and (answer.marked or answer.direct) and not _goes_on(text)

    def _answer(self, text: str, finished: bool) -> _Assertion | None:
        statements = [each for each in split(text, finished) if not self._echoes(each.text)]
        assertions = [
            assertion
            for position, statement in enumerate(statements)
            if (assertion := self._assertion(statement, position == 0))
        ]
        answer: _Assertion | None = None
        for assertion in assertions:
            closing = finished and assertion is assertions[-1]
            if self._supersedes(assertion, answer, closing):
                answer = assertion
        if answer and not finished and not (answer.marked or answer.direct):
            onward = any(_ONWARD.match(each.text) for each in statements[1:])
            if onward and answer.opening:
                return None
        return answer

    @staticmethod
    def _supersedes(new: _Assertion, old: _Assertion | None, closing: bool) -> bool:
        if new.marked:
            return True
        concludes = bool(CONCLUSION.match(new.text)) and (
            new.direct or closing or not ("=" in new.text or _WORKING.search(new.text))
        )
        if old is None:
            return new.direct or new.opening or closing or (concludes and not new.given)
        if CORRECTION.search(new.text):
            return True
        if old.marked or (new.given and not old.given):
            return False
        if old.direct:
            return concludes and (new.direct or (closing and "=" not in new.text))
        return concludes or new.direct or (closing and bool(_ONWARD.match(new.text)))

    def _terms_of(self, text: str) -> set[str]:
        return {mention.value for find in (self._find, numbers) for mention in find(text)}

    def _echoes(self, text: str) -> bool:
        said = words(text)
        return len(said) > 2 and f" {' '.join(said)} " in f" {self._question} "

    def _assertion(self, statement: Statement, first: bool) -> _Assertion | None:
        text = statement.text
        groups = _groups(text, list(self._find(text)))
        if not statement.whole:
            # What was cut may have been more digits, an operator or the rest of a list.
            groups = [group for group in groups if len(words(text[group[-1].end :])) > 1]
        if not groups:
            return None
        bare = len(words(text[: groups[0][0].start] + " " + text[groups[0][-1].end :])) <= 1
        if text.endswith("?") and not bare:
            return None
        marks = [mark.end() for mark in MARKED.finditer(text)]
        announced = [group for group in groups if marks and group[0].start >= marks[-1]]
        topic = list(self._topic.finditer(text)) if self._topic else []
        if self._topic and not (topic or announced or bare or self._leads(text, groups[0])):
            return None
        group = self._pick(text, announced or groups, topic[-1] if topic else None)
        if group is None:
            if not (bare or announced or topic or self._topic):
                return None
            group = (announced or groups)[0]
        values = frozenset(mention.value for mention in group)
        given = not self._topic and values <= self._givens
        if not statement.whole and not (first or announced or CONCLUSION.match(text)):
            return None
        terms = self._terms_of(text)
        working = bool(_WORKING.search(text))
        restates = bool(self._terms) and self._terms <= terms and not given
        return _Assertion(
            values,
            text,
            marked=bool(announced),
            direct=(first and bare)
            or (bool(topic) and not working)
            or (restates and not self._topic and (not working or terms <= self._terms | values)),
            opening=first and not (working or given or (terms - values) & self._terms),
            given=given,
        )

    @staticmethod
    def _leads(text: str, group: Sequence[Mention]) -> bool:
        """Whether the statement is of the kind "It is Ann" or "Ann is", which needs no topic."""
        return bool(
            _IT_IS.search(before(text, group[0].start))
            or re.fullmatch(
                r"(?i) (?:is|does|has it)\W*|, (?:because|since|as) .*", text[group[-1].end :]
            )
        )

    def _pick(
        self, text: str, groups: list[list[Mention]], topic: re.Match[str] | None
    ) -> list[Mention] | None:
        fresh = [group for group in groups if {each.value for each in group} - self._givens]
        # A reason or an aside that follows the answer is not the answer.
        if (lead := (groups if self._topic else fresh)) and (
            aside := _ASIDE.search(text, max(lead[0][-1].end, topic.end() if topic else 0))
        ):
            rest = text[aside.start() :]
            if not re.search(
                r"(?i)\bso\b|which (?:is|equals|gives)\b[a-z ]{0,12}[\d,.]+( \w+)?\W*$|\) ?=", rest
            ):
                groups = [group for group in groups if group[0].start < aside.start()]
                fresh = [group for group in fresh if group in groups]
        results = [group for group in groups if _RESULT.search(before(text, group[0].start))]
        if topic:
            following = [group for group in results if group[0].start >= topic.end()]
            preceding = [group for group in groups if group[-1].end <= topic.start()]
            return (following[:1] or preceding[-1:] or groups)[0]
        candidates = [group for group in results if group in fresh] or fresh or results
        return candidates[-1] if candidates else None
