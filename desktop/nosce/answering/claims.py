"""Cuts a reply into claims: one for each new name, figure or quotation, or else one a sentence.

This goes by form alone. Whether a sentence asserts anything is for the reader's heads.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from nosce.text import sentences
from nosce.text.stopwords import STOPWORDS
from nosce.text.words import as_written, fold, stems

Span = tuple[int, int]

YES_OR_NO = re.compile(r"(?i)\W*(?:yes|no|true|false)(?:[,.!:;*]|$)")
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_BULLET = re.compile(r"(?:[-*+•>]\s+|\d{1,2}[.)]\s+)*")
_LABEL = re.compile(r"[^:：.]{1,40}[:：][*_]*\s*(?=\S)(?!\d\d\b|/)")
_QUOTATION = re.compile(r"(?<=[\"“„«「《])[^\"“”«»「」《》]{1,200}?(?=[,.]?[\"“”»」》])")
# What may stand between the parts of one name, date or figure.
_JOINT = re.compile(r"[-–/:'’.&]?|\.? |(?:['’]s|st|nd|rd|th)? (?:(?:of|of the|the|de|da|v[ao]n) )?")
_YEAR = re.compile(r"\d{4}")
_AFTER_A_KEY = re.compile(r"\S*\s+(?:(?P<unit>(?<=\d )[^\W\d]\S*)\s+)?")


@dataclass(frozen=True)
class ClaimSpan:
    """Offsets into the reply. The claims of a sentence share it out between them.

    ``key`` is what it turns on: a name, figure or quotation, or if it is ``flat``, all of it.
    """

    start: int
    end: int
    key: Span
    sentence: Span
    flat: bool = False

    def within(self, other: "ClaimSpan") -> bool:
        return other.start <= self.key[0] < other.end


def sentence_claim(reply: str, sentence: str) -> ClaimSpan:
    """The whole of one of a reply's sentences."""
    start = reply.find(sentence)
    whole = (start, start + len(sentence))
    return ClaimSpan(*whole, whole, whole, flat=True)


def claim_spans(reply: str, question: str, answer: ClaimSpan | None = None) -> list[ClaimSpan]:
    """In order. Code, questions, headings and what only repeats the question are left out.

    The sentence that is the ``answer`` is a claim whatever it says, and one if that is yes or no.
    """
    found = _claim_spans(reply, question)
    if answer and (
        YES_OR_NO.match(reply, answer.start) or not any(c.within(answer) for c in found)
    ):
        before = [claim for claim in found if claim.end <= answer.start]
        return [*before, answer, *(claim for claim in found if claim.start >= answer.end)]
    return found


def _claim_spans(reply: str, question: str) -> list[ClaimSpan]:
    known, found = {fold(word[0]) for word in as_written(question)}, list[ClaimSpan]()
    asked = stems(question)
    for sentence in prose_spans(reply):
        start, end = sentence
        keys = []
        for key in _keys(reply, start, end):
            said = {fold(word[0]) for word in as_written(reply[slice(*key)])} - STOPWORDS
            if not said or said - known:
                keys.append(key)
            known |= {word for word in said if not word[0].isdigit()}
        if keys:
            cuts = [start, *(_cut(reply, one, other) for one, other in pairwise(keys)), end]
            for key, (first, last) in zip(keys, pairwise(cuts), strict=True):
                last = first + len(reply[first:last].rstrip())
                found.append(ClaimSpan(first, last, key, sentence))
        elif stems(reply[start:end]) - asked:
            found.append(ClaimSpan(start, end, sentence, sentence, flat=True))
    return found


def prose_spans(reply: str) -> Iterator[Span]:
    """The sentences that could state something, without their bullets."""
    prose = _CODE.sub(lambda code: "\n" * len(code[0]), reply)
    for start, end in sentences.spans(prose):
        if bullet := _BULLET.match(prose, start, end):
            start = bullet.end()
        text = prose[start:end].rstrip("*_")
        if text and not (text.startswith("#") or text.endswith(("?", "？", ":", "："))):
            yield start, end


def _keys(text: str, start: int, end: int) -> list[Span]:
    label = _LABEL.match(text, start, end)
    if label and not re.search(r"\d", label[0]) and len(label[0].split()) <= 4:
        start, opens = label.end(), False
    else:
        opens = True
    quotations = _quotations(text, start, end)
    words = [
        (start + word.start(), start + word.end())
        for word in as_written(text[start:end])
        if not any(a <= start + word.start() < b for a, b in quotations)
    ]
    marked = [word for word in words if text[word[0]].isdigit() or text[word[0]].isupper()]
    # Any word has a capital when it opens a sentence, so that one counts only in a longer name.
    if opens and len(words) > 1 and text[words[0][0]].isupper():
        named = text[words[1][0]].isupper() or words[1] not in marked
        joined = len(marked) > 1 and named and _continues(text, *marked[:2])
        marked = marked if joined else marked[1:]
    runs: list[Span] = []
    for word in marked:
        if runs and _continues(text, runs[-1], word):
            runs[-1] = (runs[-1][0], word[1])
        elif not _is_a_plain_word(text, word):
            runs.append(word)
    return sorted([*runs, *quotations])


def _quotations(text: str, start: int, end: int) -> list[Span]:
    found: list[Span] = []
    while quotation := _QUOTATION.search(text, start, end):
        if quotation[0].strip():
            found.append(quotation.span())
        start = quotation.end() + 3  # Past its closing mark, which may look like an opening one.
    return found


def _is_a_plain_word(text: str, word: Span) -> bool:
    written = text[slice(*word)]
    return fold(written) in STOPWORDS and (written in ("I", "A") or written[1:].islower())


def _continues(text: str, run: Span, word: Span) -> bool:
    """A year is known more often than its day, so it is rated apart from what is beside it."""
    dated = _YEAR.fullmatch(text, *word) and re.search(r"\d", text[slice(*run)])
    after_a_year = _YEAR.fullmatch(text, *run) and text[run[1]] == " "
    return not (dated or after_a_year) and bool(_JOINT.fullmatch(text, run[1], word[0]))


def _cut(text: str, one: Span, other: Span) -> int:
    """The words that lead up to a key go with it, but for the unit of a figure before."""
    after = _AFTER_A_KEY.match(text, one[1], other[0])
    if after is None:
        return other[0]
    return after.start("unit") if after["unit"] in STOPWORDS else after.end()


def claim_at(claims: Sequence[ClaimSpan], start: int, end: int) -> ClaimSpan | None:
    """The one whose key overlaps a span, or failing that, whose text does."""
    keyed = (claim for claim in claims if claim.key[0] < end and start < claim.key[1])
    inside = (claim for claim in claims if claim.start < end and start < claim.end)
    return next(keyed, None) or next(inside, None)
