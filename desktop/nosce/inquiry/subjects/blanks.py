"""Makes a question of a statement, by hiding a date, a number, a name or its last word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nosce.inquiry.subjects.entailment import bearing, is_doubted
from nosce.inquiry.subjects.statements import Statement
from nosce.inquiry.subjects.tokens import Kind, Token, tokens
from nosce.text import words

_LONGEST = 200
_CLAUSE_END = re.compile(r"[,;:] |[.!]?$| [(—–]| (?:and|but|which|when|while|because) ")
_BRACKETS = re.compile(r" \([^()]*\)")
# These fix only how the answer starts. Made to stop after it, a model adds noughts instead.
_GRAMMARS: dict[Kind, str] = {
    "year": '" " [12] [0-9]{3}',
    "number": '" " [0-9]',
    "name": '" " [A-ZÀ-Þ]',
    "word": '" " [a-z]',
}
_GUESS = re.compile(
    r"(?:(?: (?:von|van|de|da|di))? [A-ZÀ-Þ][\w'-]*)+| \d+(?:[.,]\d+)*(?: [mb]illion)?| [a-z-]+"
)
_FOILS: dict[Kind, str] = {"year": "1111", "number": "98765432", "name": "Zzyzx"}


@dataclass(frozen=True)
class Blank:
    """``decisive`` if any wrong answer is refuted by the statement, and not merely left open."""

    before: str
    after: str
    kind: Kind
    decisive: bool

    @property
    def question(self) -> str:
        return f"{self.before} ____{self.after}."

    @property
    def grammar(self) -> str:
        return f"# blank\nroot ::= {_GRAMMARS[self.kind]} [^\\n]*"

    def filled(self, ending: str) -> str | None:
        guess = _GUESS.match(ending)
        if guess is None or (self.kind == "word" and not words.content_words(guess[0])):
            return None
        return f"{self.before}{guess[0]}{self.after}"


def blanks_in(statement: Statement, topic: str) -> Iterator[Blank]:
    """Only those whose right answer the statement would be found to bear out."""
    text = _BRACKETS.sub("", statement.text)
    if (
        is_doubted(text)
        or "|" in text
        or not statement.stands_alone
        or not text.endswith((".", "!"))
    ):
        return
    found = tokens(text, topic)
    for position, token in enumerate(found):
        end = next(_CLAUSE_END.finditer(text, token.end)).start()
        before, after = text[: token.start], text[token.end : end]
        enough = sum(each.content for each in found[:position]) > 1 or (position > 1 and after)
        if not (enough and before.endswith(" ") and end <= _LONGEST and _can_hide(token, after)):
            continue
        if bearing(text[:end], statement.text, topic):
            foil = before + _FOILS.get(token.kind, "") + after
            decisive = token.kind in _FOILS and bearing(foil, statement.text, topic) is False
            yield Blank(before.rstrip(), after, token.kind, decisive)


def _can_hide(token: Token, after: str) -> bool:
    if token.kind == "word":
        return token.content and token.text.isalpha() and len(token.text) > 3 and not after
    part_of_more = after[:1] not in ("", " ", "%") or any(
        t.kind == "month" for t in tokens(after)[:1]
    )
    return token.kind in _GRAMMARS and not part_of_more
