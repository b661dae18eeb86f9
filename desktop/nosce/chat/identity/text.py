"""Puts English into one plain form, so that patterns need not know every way to write it."""

import re

_LONGEST = 240
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”]*”|«[^»]*»|^[ \t]*>[^\n]*"
    r"|(?<!\w)['‘](?:[^'’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)",
    re.DOTALL | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_SPELT_OUT = [
    (re.compile(short), long)
    for short, long in (
        (r"\b(?:can'?t|can not)\b", "cannot"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|have|has|had|could|would|should|must)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "i am"),
        (r"\b(?:youre|ur(?= (?:an?|so|not)\b))\b", "you are"),
        (r"\b(what|who|where|how|when|that|it|there|here)'?s\b", r"\1 is"),
        (r"\b(how|where|what|when|why)'d\b", r"\1 did"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        # Only beside an English word: "u" and "ya" are words in other languages.
        (r"\b(do|did|are|r|can|will|would|have|were|thank|about|love) (?:u|ya)\b", r"\1 you"),
        (r"\b(?:u|ya)(?= (?:are|r|have|like|ever|can|got|ok|think|know)\b)", "you"),
        (r"\bur\b", "your"),
        (r"\br(?= you\b)", "are"),
        (r"\bfav(?:e|orite)?(s?)\b", r"favourite\1"),
    )
]

QUOTATION = "“”"
"""What ``own_words`` leaves in the place of a quotation or of code."""


def own_words(text: str) -> str:
    return _QUOTED.sub(QUOTATION, text)


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def plain(text: str) -> str:
    """In lower case, on one line, with contractions spelt out."""
    text = " ".join(text.casefold().replace("’", "'").replace("*", "").split())
    for short, long in _SPELT_OUT:
        text = short.sub(long, text)
    return text


def clipped(text: str) -> str:
    """On one line, and short enough to stand in a prompt beside others."""
    line = " ".join(text[: 2 * _LONGEST].split())
    return line if len(line) <= _LONGEST else line[:_LONGEST].rsplit(" ", 1)[0] + "…"


def any_of(phrases: str) -> str:
    """A pattern for any one of the patterns listed, in which ``_`` stands for a space."""
    return f"(?:{'|'.join(phrases.split()).replace('_', ' ')})"
