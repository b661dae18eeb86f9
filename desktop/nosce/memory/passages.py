"""Cuts a long text into the passages by which it is embedded and recalled."""

import re

# Within the encoder's 512 tokens even at a token a character, and cheap to put in a prompt.
PASSAGE_CHARACTERS = 500

# The best place to cut comes first: a paragraph's end, a sentence's, a line's, a word's.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n[ \t\r]*\n", r"[.!?][\"'”’)]*\s|[。！？]", r"\n", r"\s|[、，]")
]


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
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest
