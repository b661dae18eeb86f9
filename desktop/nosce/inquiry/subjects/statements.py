"""The sentences of a passage, each made to stand alone."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from nosce.inquiry.subjects.tokens import TOPIC, tokens
from nosce.text import sentences, words

# A line break ends a sentence only at a paragraph, a heading or an item: text may be hard-wrapped.
_LAYOUT = re.compile(r"(?:^|\n)[ \t]*(?:[-*+•]|\d+[.)]) +|^[#=]+ .*$", re.MULTILINE)
_SHORT_LINE = re.compile(r"\s*(.{0,30}?(\w{1,20}))[ \t\r]*\n(?=[A-Z])")
_MARKUP = re.compile(r"\[\d+\]|\]\([^)]*\)|[\[*`]|\b_|_\b")
_PRONOUN = re.compile(r"(?:It|They|He|She)\b(?!['’])")
_LEANS = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|This|That|These|Those|However|But|And|Then|There|Such"
    r"|Here|Both|Each|Also|I|We|You)\b"
)
_DENIED = re.compile(
    r"(?:(?:But|However,) )?(?:This|That|It)\b.*\b(?:myth|false|wrong|not true)", re.I
)
_ANOTHER_THING = re.compile(r"(?<!\bis )(?<!\bwas )(?<!\bare )\ban? \w")
_ANOTHER_PERSON = re.compile(r"\b(?!in |at |of |on |from |the |an? )[a-z]+,? [A-Z]")


@dataclass(frozen=True)
class Statement:
    """``quote`` is a slice of the passage. ``text`` has no markup, and names what "It" is."""

    quote: str
    text: str

    @property
    def stands_alone(self) -> bool:
        return not _LEANS.match(self.text)


def statements(passage: str, topic: str) -> Iterator[Statement]:
    """But for fragments, and any that the next sentence calls false."""
    quotes = [quote for part in _parts(passage) if (quote := part.strip())]
    subject = before = ""
    for quote, following in zip(quotes, [*quotes[1:], ""], strict=False):
        text = " ".join(_MARKUP.sub("", quote).split())
        if subject and (pronoun := _PRONOUN.match(text)):
            rival = _ANOTHER_PERSON if pronoun[0] in ("He", "She") else _ANOTHER_THING
            if not rival.search(before):
                text = subject + text[pronoun.end() :]
        first = next(iter(tokens(text, topic)), None)
        subject = text[: first.end] if first and first.text == TOPIC else ""
        before = text[len(subject) :]
        if text and not text[0].islower() and not _DENIED.match(following):
            yield Statement(quote, text)


def _parts(passage: str) -> Iterator[str]:
    """A short line that opens a paragraph is a title or a note, if it could end there."""
    for paragraph in re.split(r"\n[ \t\r]*\n", passage):
        while (line := _SHORT_LINE.match(paragraph)) and words.content_words(line[2]):
            yield from _sentences(line[1])
            paragraph = paragraph[line.end() :]
        yield from _sentences(paragraph)


def _sentences(paragraph: str) -> Iterator[str]:
    """In edited prose, a stop that is followed in lower case ends an abbreviation."""
    for block in _LAYOUT.split(paragraph):
        starts = [at for at, _ in sentences.wrapped_spans(block)[1:] if not block[at].islower()]
        for start, end in itertools.pairwise([0, *starts, len(block)]):
            yield block[start:end]
