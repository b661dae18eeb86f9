"""The checker for a short text answer, where the wrong answers cannot be listed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from nosce.errors import NosceError
from nosce.inquiry.checkers.answers import SPELT_GAP, SPELT_LETTER, Checker
from nosce.inquiry.checkers.reading import (
    CONCLUSION,
    CORRECTION,
    DENIED,
    DENIED_AFTER,
    MARKED,
    before,
)
from nosce.inquiry.checkers.statements import Statement, plain, split, spoken, undecided
from nosce.text.words import words

_FUNCTION_WORDS = frozenset(
    words(
        "a an the of in on at to for from by with and or as is are was were be been it its s this "
        "that what which who whom where when how do does did you your i me my we can could would "
        "will please tell give name just only answer reply word one briefly here there has have "
        "called say get"
    )
)
_PREAMBLE = re.compile(
    r"(?i)(?:step\b|identify\b|determine\b|to \w+|let's|let me"
    r"|i(?:'ll| will|'d| can help)|first,|we (?:need|can|start))"
)
_HEDGE_BEFORE = re.compile(r"(?i)(\w+)[\"']?,? or (?:maybe |perhaps |possibly )?[\"']?$")
_HEDGE_AFTER = re.compile(r"(?i)[\"']?(?:, \w+)*,? or (?:maybe |perhaps |possibly )?[\"']?(\w+)")
_ENUMERATION = re.compile(r"(?i)(?!(?:yes|no|well|sure),)\w+(?:, (?:and )?\w+){2,}\W*")
_ASIDE = re.compile(
    r"(?i)\b(?:(?:al)?though|unlike|near|(?:north|south|east|west) of"
    r"|(?:largest|biggest) city is|confused with)\b[^,;]*$"
    r"|\b(?:other than|apart from|besides|excluding) (?:the |our )?$"
)
_FORMERLY = re.compile(r"(?i)\b(?:formerly|previously)\b[^,;]*$")
_ASKS_OF_THE_PAST = re.compile(r"(?i)\b(?:was|before|once|former\w*|previous\w*|used to)\b")
_SHORTENED = re.compile(r"\b(Dr|Mrs|Ms|Mt|[A-Z])\.(?= ([A-Z]\w*\.?))")
_CAPITALISED = re.compile(r"(?:\b[A-Z]\w*\.? ?)+$")
_TITLES = frozenset(
    words("mr mrs ms dr sir dame lord president general captain king queen emperor")
)


@dataclass(frozen=True)
class _Text:
    accepted: tuple[str, ...]
    question: str
    prepare: Callable[[str], str] = str

    def grade(self, reply: str, finished: bool) -> bool | None:
        asked = f" {' '.join(words(self.question))} "
        statements = [
            statement
            for statement in split(self.prepare(plain(spoken(reply))), finished)
            if len(said := words(statement.text)) < 3 or f" {' '.join(said)} " not in asked
        ]
        worked = bool(statements and _PREAMBLE.match(statements[0].text))
        answer: Statement | None = None
        for position, statement in enumerate(statements):
            text = statement.text
            answers = self._answers(statement, position == 0)
            if (
                MARKED.search(text)
                or (CONCLUSION.match(text) and answers)
                or (CORRECTION.match(text) and len(words(text)) > 2)
            ):
                if statement.whole or answer is None:
                    answer, worked = statement, False
            elif worked:
                # Working comes before its result, so the last sentence on the topic is the answer.
                if (answers or self._affirms(statement)) and (
                    answer is None or self._on_topic(text) >= self._on_topic(answer.text)
                ):
                    answer = statement
            elif answer is None and (answers or self._affirms(statement)):
                answer = statement
        if worked and not finished:
            answer = None
        if answer and self._affirms(answer):
            return True
        return undecided(reply, finished or bool(answer and answer.whole))

    def decides(self, reply: str) -> bool:
        last = (words(reply) or [""])[-1]
        second_thought = CORRECTION.match(last) or CONCLUSION.match(last)
        return not second_thought and self.grade(reply, False) is not None

    def _on_topic(self, text: str) -> int:
        return len(set(words(text)) & set(words(self.question)) - _FUNCTION_WORDS)

    def _answers(self, statement: Statement, first: bool) -> bool:
        """Whether the statement offers some answer to the question, right or wrong."""
        text = statement.text
        if text.endswith((":", "?")) or _PREAMBLE.match(text):
            return False
        said = set(words(text))
        topic = set(words(self.question)) - _FUNCTION_WORDS
        fresh = said - topic - _FUNCTION_WORDS
        if not fresh or (said & {"not", "t"} and not self._affirms(statement)):
            return False
        short = first and len(said - _FUNCTION_WORDS) <= 2
        return short or len(topic & said) >= max(1, min(2, len(topic)))

    def _affirms(self, statement: Statement) -> bool:
        text = statement.text
        if text.endswith("?") and len(words(text)) > 3:
            return False
        allowed = {word for answer in self.accepted for word in words(answer)}
        read: set[int] = set()
        # Longest first, so that "not George Washington" is not read again as "Washington".
        for answer in sorted(self.accepted, key=len, reverse=True):
            parts = re.split(r"[\s,.'-]+", answer.strip(".,'- "))
            pattern = r"[\s,.'-]{0,3}".join(map(re.escape, parts))
            for found in re.finditer(rf"(?i)(?<!\w)(?<!\w'){pattern}(?![\w+#])", text):
                if found.start() in read:
                    continue
                read.update(range(*found.span()))
                lead = before(text, found.start())
                hedges = (_HEDGE_BEFORE.search(lead), _HEDGE_AFTER.match(text, found.end()))
                if not (
                    DENIED.search(lead)
                    or DENIED_AFTER.match(text, found.end())
                    or _ASIDE.search(lead)
                    or (_FORMERLY.search(lead) and not _ASKS_OF_THE_PAST.search(self.question))
                    or self._namesake(lead, answer)
                    or any(hedge and hedge[1].casefold() not in allowed for hedge in hedges)
                    or self._restates(text, found)
                    or (_ENUMERATION.fullmatch(text) and len(words(answer)) == 1 and found.start())
                ):
                    return True
        return False

    def _namesake(self, lead: str, surname: str) -> bool:
        """Whether the mention has another's first name, as "Percy Shelley" for Mary Shelley."""
        names = [
            name
            for full in self.accepted
            if full.endswith(f" {surname}") and surname.istitle()
            for name in words(full.removesuffix(surname))
        ]
        run = _CAPITALISED.search(lead)
        given = set(words(run[0] if run else "")) - _FUNCTION_WORDS - _TITLES
        given -= set(words(self.question))
        # Three letters, or an initial, allow for other spellings of the same name.
        return bool(names and given) and not any(
            name.startswith(word[:3]) for name in names for word in given
        )

    def _restates(self, text: str, found: re.Match[str]) -> bool:
        """Whether the mention is the question's own, as in "the capital of Singapore"."""
        lead = words(text[: found.start()])[-1:]
        if text[found.end() :].startswith("'s"):
            return bool(found[0].casefold() in self.question.casefold())
        phrase = " ".join(lead + words(found[0]))
        return (
            lead not in ([], ["is"], ["the"], ["a"])
            and f" {phrase} " in f" {' '.join(words(self.question))} "
        )


def text_answer(accepted: str | Iterable[str], *, question: str = "") -> Checker:
    """A checker for any one of several short texts, whatever their case and accents.

    The ``question`` lets it find the sentence that answers, so that a right word in a later aside
    does not pass. Raises NosceError if there is no answer, or one has no letter or digit.
    """
    answers = tuple(map(plain, [accepted] if isinstance(accepted, str) else accepted))
    if not answers or not all(map(words, answers)):
        raise NosceError("Each expected answer needs at least one letter or digit.")
    return _Text(answers, plain(question), _join_names)


def _join_names(text: str) -> str:
    """Drops the stops of "Dr. Seuss" and "J. K. Rowling", which do not end sentences."""
    return _SHORTENED.sub(
        lambda found: found[0] if found[2].casefold() in _FUNCTION_WORDS else found[1], text
    )


def _join_letters(text: str) -> str:
    run = rf"{SPELT_LETTER}(?:(?:{SPELT_GAP}|\n){SPELT_LETTER}){{2,}}"
    return re.sub(run, lambda found: "".join(re.findall(SPELT_LETTER, found[0])), text)


def letters_answer(expected: str, *, question: str) -> Checker:
    """A checker for a string of letters, written together or one at a time."""
    return _Text((expected,), plain(question), _join_letters)
