"""Notices a reply that makes up a detail of the user's life. In doubt it is no guess."""

from collections.abc import Iterable

from nosce.answering import chance_of_name, claim_of, declines
from nosce.engine import Completion
from nosce.text import clauses

_EVEN_ODDS = 0.5


def is_a_guess(reply: str, question: str, told: Iterable[str]) -> bool:
    """Whether none of its answer's names and figures was told, or without those, no word of it."""
    claim = claim_of(reply, question) or ""
    parts, asked = clauses.split(claim), _terms([question])
    if declines(claim) or any(part.negated for part in parts):
        return False
    # A small number may have been counted, as two children are from their names.
    news = {term for term in _terms([claim]) - asked if len(term) > 1 or not term.isdigit()}
    keys = news & {key for part in parts for key in part.names | part.figures} or news
    return bool(keys) and keys.isdisjoint(_terms(told))


def hesitates(reply: Completion, question: str) -> bool:
    """A model is sure of a name that answers the question, and not of one that was only at hand."""
    return chance_of_name(question, reply) < _EVEN_ODDS


def _terms(texts: Iterable[str]) -> set[str]:
    return {term for text in texts for clause in clauses.split(text) for term in clause.terms}
