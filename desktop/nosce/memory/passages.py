"""Cuts a long text into the passages by which it is embedded and recalled."""

import re

from nosce.text import sentences

# Within the encoder's 512 tokens even at a token a character, and cheap to put in a prompt.
PASSAGE_CHARACTERS = 500

_PARAGRAPH, _LINE, _WORD = map(re.compile, (r"\n[ \t\r]*\n", r"\n", r"\s|[、，]"))


def split(text: str) -> list[str]:
    """Slices of the text, in order, that hold all of it but the white space between them."""
    passages = []
    start = 0
    while start < len(text):
        end = _cut(text, start)
        if passage := text[start:end].strip():
            passages.append(passage)
        start = end
    return passages


def _cut(text: str, start: int) -> int:
    latest = start + PASSAGE_CHARACTERS
    if latest >= len(text):
        return len(text)
    earliest = start + PASSAGE_CHARACTERS // 3

    def after(pattern: re.Pattern[str]) -> list[int]:
        return [match.end() for match in pattern.finditer(text, earliest, latest)]

    def after_sentences() -> list[int]:
        # The last one may be cut short. Each before it ends where the next one starts.
        starts = sentences.wrapped_spans(text[start : latest + 1])[1:]
        return [start + at for at, _ in starts if start + at > earliest]

    return (after(_PARAGRAPH) or after_sentences() or after(_LINE) or after(_WORD) or [latest])[-1]
