"""Which memories a listing shows."""

from collections.abc import Collection
from datetime import datetime
from typing import TypedDict

from nosce.errors import NosceError
from nosce.memory.types import KINDS
from nosce.record import Record, row_id
from nosce.text import kinship, words
from nosce.text.times import unix

_MAX_TYPED_WORDS = 32
_MAX_KIN = 64


class Filters(TypedDict, total=False):
    """All must hold; one that is left out, empty or None lets everything through.

    ``containing`` wants every word in some form, and takes the last as half typed. ``forgotten``
    lists the forgotten memories instead of the others. ``since`` is inclusive; ``until`` is not.
    """

    kinds: Collection[str]
    sources: Collection[str]
    roles: Collection[str]
    chat_id: str | None
    containing: str
    since: datetime | None
    until: datetime | None
    pinned: bool | None
    forgotten: bool


def check_kinds(kinds: Collection[str]) -> None:
    for kind in kinds:
        if kind not in KINDS:
            raise NosceError(f"{kind!r} is not a kind of memory. The kinds: {', '.join(KINDS)}.")


def where(record: Record, filters: Filters) -> tuple[str, list[object]]:
    """A condition on the table ``memories``, and its arguments."""
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"There is no filter named {min(unknown)!r}.")
    check_kinds(filters.get("kinds", ()))
    clauses = ["forgotten = ?"]
    arguments: list[object] = [filters.get("forgotten", False)]
    for column, allowed in (
        ("kind", filters.get("kinds")),
        ("source", filters.get("sources")),
        ("role", filters.get("roles")),
    ):
        if allowed:
            clauses.append(f"{column} IN ({', '.join('?' * len(allowed))})")
            arguments += allowed
    if (chat_id := filters.get("chat_id")) is not None:
        clauses.append("chat_id = ?")
        arguments.append(row_id(chat_id))
    for clause, when in ("moment >= ?", filters.get("since")), ("moment < ?", filters.get("until")):
        if when is not None:
            clauses.append(clause)
            arguments.append(unix(when))
    if (pinned := filters.get("pinned")) is not None:
        clauses.append("pinned" if pinned else "NOT pinned")
    containing = filters.get("containing", "")
    typed = words.words(containing)[:_MAX_TYPED_WORDS]
    # A clause for each word, since the words of a long text may be in different passages.
    for position, word in enumerate(typed, 1):
        matches = "SELECT rowid FROM keywords(?)"
        arguments.append(" OR ".join(map(words.phrase, [word, *_kin(record, word)])))
        if position == len(typed):
            matches += " UNION ALL SELECT rowid FROM spellings(?)"
            arguments.append(words.phrase(word) + "*")
        clauses.append(f"id IN (SELECT memory_id FROM passages WHERE passages.id IN ({matches}))")
    if not typed and (symbols := containing.strip()):
        clauses.append("instr(text, ?)")
        arguments.append(symbols.encode(errors="replace").decode())
    return " AND ".join(clauses), arguments


def _kin(record: Record, word: str) -> list[str]:
    """The home's words that are forms of this one."""
    if not (opening := kinship.opening(word)):
        return []
    sql = "SELECT term FROM vocabulary WHERE term >= ?1 AND term < ?1 || '{'"  # { follows z.
    others = (term for (term,) in record.all(sql, [opening]) if term != word)
    return [other for other in others if kinship.are_kin(word, other)][:_MAX_KIN]
