"""Whether a sentence says what a claim says, says otherwise, or does neither.

Sharing words settles nothing: "Curie's daughter was born in Paris" has every word of "Curie was
born in Paris". So the claim has to be found in the sentence in order, and only such words may be
passed over as cannot change who did what. It misses paraphrases, which stay open.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from nosce.inquiry.subjects.tokens import Token, stems, tokens
from nosce.inquiry.tasks.base import table
from nosce.memory.verbs import other_forms
from nosce.text import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MOST_TOKENS = 90
_DOUBT = re.compile(
    r"\b(?:myths?|legends?|misconception|believe[ds]?|th(?:ink|ought)|claim(?:s|ed)?|sa(?:id|ys?)"
    r"|alleged\w*|rumou?r\w*|suppos\w+|may|might|could|would|[Ii]f|[Uu]nless|false\w*|untrue|wrong\w*"
    r"|mistaken\w*|incorrect\w*|[Pp]erhaps|probably|possibly|disputed|[Aa]ccording|fiction\w*)\b|\?"
)
_VERBS = _set("is was has had do did can will")
_PLACING = _set("in on at from near")
_PREPOSITIONS = _PLACING | _set("by for with to")
_JOINING = _set("and but which who whose that when while where because although after before or")
_HARMLESS = _set("also now still today currently do did indeed located situated")
_ROUGHLY = _set("about around approximately roughly some")
_BOUNDING = _set("than over under least most to above below nearly almost between and or")
# "A former capital" is no capital.
_UNDOING = re.compile(
    r"(?:ex|non)-|\d|(?:former|fake|false|so|future|planned|proposed|second|third|fourth"
    r"|fifth|next|least|less|deputy|vice|assistant|model|toy|replica|half)$"
)
# What happens to a thing once, so that another date or doer contradicts.
_ONCE = _set(
    "born died founded built completed finished constructed erected opened established published "
    "invented discovered released created designed written painted composed directed launched "
    "introduced formed signed began started ended named called"
)
_NEAR_ENOUGH = 0.25


@dataclass(frozen=True)
class _Match:
    """``loose`` if it passed over a phrase that may narrow what the sentence says."""

    end: int = 0
    loose: bool = False
    negated: bool = False
    swapped: tuple[int, int] | None = None


def is_doubted(sentence: str) -> bool:
    return bool(_DOUBT.search(sentence))


def bearing(claim: str, sentence: str, topic: str = "") -> bool | None:
    """True if the sentence bears the claim out, and False if it contradicts it."""
    if set(_DOUBT.findall(sentence)) - set(_DOUBT.findall(claim)):
        return None
    wanted, said = tokens(claim, topic), tokens(sentence, topic)
    denies = sum(token.text == "not" for token in wanted) % 2 == 1
    wanted = [t for t in wanted if t.text not in {"not", *_HARMLESS}]
    if sum(token.content for token in wanted) < 2 or len(said) > _MOST_TOKENS:
        return None
    verdicts = {
        _verdict(match, wanted, said, denies)
        for start in _starts(said)
        for match in _matches(wanted, said, 0, _Match(start, loose=start > 0))
    }
    return True if True in verdicts else False if False in verdicts else None


def _starts(said: Sequence[Token]) -> Iterator[int]:
    """Where a clause of its own may begin."""
    yield 0
    opens_with_phrase = bool(said) and (said[0].text in _PREPOSITIONS or _is_past(said[0]))
    for i, token in enumerate(said):
        if token.text == ";" or (token.text == "," and opens_with_phrase):
            opens_with_phrase = False
            yield i + 1
        elif token.text in ("and", "but") and said[i - 1].text == ",":
            yield i + 1


def _matches(
    wanted: Sequence[Token], said: Sequence[Token], i: int, so_far: _Match
) -> Iterator[_Match]:
    if i == len(wanted):
        yield so_far
        return
    for j in range(so_far.end, len(said) if i else min(so_far.end + 1, len(said))):
        same = stems(wanted[i]) == stems(said[j])
        rival = i and not so_far.swapped and wanted[i].kind == said[j].kind not in ("word", "mark")
        if not (same or rival):
            continue
        gap = [token for token in said[so_far.end : j] if token.text not in _HARMLESS]
        negated = [token.text for token in gap[-1:]] == ["not"]
        gap = gap[:-1] if negated else gap
        plain = _is_aside(gap, wanted, i)
        if plain or _is_detail(gap, wanted[i - 1], wanted[i]):
            swapped = so_far.swapped if same else (i, j)
            further = replace(so_far, end=j + 1, swapped=swapped, loose=so_far.loose or not plain)
            yield from _matches(
                wanted, said, i + 1, replace(further, negated=so_far.negated != negated)
            )


def _is_aside(gap: Sequence[Token], wanted: Sequence[Token], i: int) -> bool:
    """Whether the sentence says just the same without these words."""
    texts = [token.text for token in gap]
    if texts[:1] == ["("] and ")" in texts:
        return _is_aside(gap[texts.index(")") + 1 :], wanted, i)
    if not gap or (set(texts) <= _ROUGHLY and wanted[i].kind == "number"):
        return True
    if wanted[i].kind == "year":
        kinds = {token.kind for token in gap}
        return "month" in kinds and kinds <= {"month", "number", "mark"}
    if any(map(_is_verb, wanted[1:i])) or not (_is_verb(wanted[i]) or i == 1):
        return False
    if texts[0] == texts[-1] == "," and len(texts) > 2:
        return ";" not in texts and texts[1] not in _JOINING - {"which", "who"}
    # "Curie [was born in Warsaw and] died in Passy"
    one_clause = not (_JOINING | {";", ":", "not"}).intersection(texts[:-1])
    return _is_verb(gap[0]) and texts[-1] == "and" and one_clause and _is_verb(wanted[i])


def _is_detail(gap: Sequence[Token], before: Token, after: Token) -> bool:
    """Whether these words only add to what the claim says: "born [in Warsaw] in 1867"."""
    if any(_is_verb(token) or token.text in {*_JOINING, ";", ":", "not"} for token in gap):
        return False
    if gap[0].text in _PREPOSITIONS:
        return after.text in _PREPOSITIONS
    if before.text == "is" and after.text == "in" and gap[0].after_article:
        # "is [a tower on the Champ de Mars] in Paris"
        return all(t.content or t.text in ("in", "on", "at") for t in gap) and not any(
            _UNDOING.match(t.text) or t.text.endswith(("ing", "est")) for t in gap
        )
    # "is a [wrought-iron] tower", "live in [large] colonies"
    describing = all(token.content and not _UNDOING.match(token.text) for token in gap)
    unique = after.kind != "word" or after.text.endswith("est") or not after.content
    follows = (before.text in _VERBS and gap[0].after_article) or (
        before.text == "in" and len(gap) == 1
    )
    return follows and describing and not unique


def _verdict(
    match: _Match, wanted: Sequence[Token], said: Sequence[Token], denies: bool
) -> bool | None:
    rest = said[match.end :]
    ends = not rest or rest[0].kind == "mark" or rest[0].text in ("and", "but")
    if rest and (rest[0].text == "or" or any(token.text == "only" for token in rest[:2])):
        return None
    if not ends and rest[0].content and rest[0].text not in _JOINING | _PREPOSITIONS:
        return None  # "is a tower" is not said by "is a tower operator".
    # "Bees do not fly at night" leaves open whether they fly.
    exact = ends and not match.loose
    if denies or match.negated:
        return denies == match.negated if exact and not match.swapped else None
    if match.swapped is None:
        # Nor is "is the tallest" said by "is the tallest in Paris".
        topmost = any(t.text.endswith("est") or t.text in ("first", "only", "most") for t in wanted)
        return True if ends or not topmost else None
    i, j = match.swapped
    elsewhere = {stem for token in said for stem in stems(token)}
    if elsewhere.intersection(stems(wanted[i])):
        return None
    return False if _excludes(wanted, i, said, j, exact) else None


def _excludes(wanted: Sequence[Token], i: int, said: Sequence[Token], j: int, exact: bool) -> bool:
    """Whether the claim's value and the sentence's cannot both be true."""
    guess, value, before = wanted[i], said[j], wanted[i - 1].text
    once = any(token.text in _ONCE for token in wanted[:i])
    if guess.kind == "number":
        if not exact or before in _BOUNDING or said[j - 1].text in _BOUNDING:
            return False
        rough = before in _ROUGHLY or said[j - 1].text in _ROUGHLY
        return _differ(guess.text, value.text, _NEAR_ENOUGH if rough else 0)
    if guess.kind != "name":
        return once and before not in _BOUNDING | {"before", "after", "by", "since"}
    if before in _PLACING:
        # Paris is in France, but not in Rome.
        fixed = once or any(token.text == "is" for token in wanted[:i])
        return fixed and any({guess.text, value.text} <= places for places in _places())
    named = before in ("is", "was") or (before == "of" and wanted[i - 2].text == "capital")
    return (once and before in ("by", "named", "called")) or (exact and named)


def _differ(one: str, other: str, allowed: float) -> bool:
    try:
        return abs(float(one) - float(other)) > allowed * abs(float(other))
    except ValueError:
        return False


def _is_past(token: Token) -> bool:
    if token.kind == "mark" or " " in token.text:
        return False
    return token.text.endswith("ed") or token.text in _ONCE or bool(other_forms(token.text))


def _is_verb(token: Token) -> bool:
    return token.kind == "word" and (token.text in _VERBS or _is_past(token))


@cache
def _places() -> tuple[frozenset[str], frozenset[str]]:
    """The countries, and their capitals. No place contains another of its own set."""
    rows = [[words.fold(name).removeprefix("the ") for name in row] for row in table("capitals")]
    return frozenset(row[1] for row in rows), frozenset(name for row in rows for name in row[2:])
