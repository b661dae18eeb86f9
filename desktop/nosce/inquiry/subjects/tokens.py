"""Cuts an English sentence into the words, names and numbers that statements are compared by."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from nosce.text import words
from nosce.text.dates import MONTHS
from nosce.text.stopwords import STOPWORDS

Kind = Literal["word", "name", "month", "year", "number", "mark"]

TOPIC = "<topic>"
"""Stands for the topic where it is the subject, under whichever of its names."""

_TOKEN = re.compile(
    r"(?<![\w.])[-−]?\d+(?:[.,]\d+)*(?![\w])|(?!non-|ex-)[a-z]+(?=-[a-z])|\w+(?:['’-]\w+)*|[,;:()—–%$€£°]"
)
_YEAR = re.compile(r"1\d{3}|20\d\d")
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")
_COUNTS = "two three four five six seven eight nine ten eleven twelve"
_PARTICLES = ("von", "van", "de", "da", "di")
_SAME = {word: str(number) for number, word in enumerate(_COUNTS.split(), 2)} | {
    "are": "is",
    "were": "was",
    "have": "has",
    "does": "do",
    "never": "not",
    "%": "percent",
    "metre": "meter",
    "kilometre": "kilometer",
}


@dataclass(frozen=True)
class Token:
    """``text`` is in a plain form. Articles are left out, and noted on the token that follows."""

    text: str
    kind: Kind
    start: int
    end: int
    after_article: bool = False

    @property
    def content(self) -> bool:
        return self.kind != "mark" and self.text not in STOPWORDS


def tokens(sentence: str, topic: str = "") -> list[Token]:
    """A run of capitalised words is one name."""
    found: list[Token] = []
    article = False
    for match in _TOKEN.finditer(sentence):
        word, (start, end) = match[0].replace("’", "'"), match.span()
        if word in ("the", "a", "an") or (word in ("The", "A", "An") and not found):
            article = True
            continue
        if negated := re.fullmatch(r"(?i)(\w+)n't|(can)not", word):
            verb = {"ca": "can", "wo": "will"}.get(negated[1], negated[1] or "can")
            found += [Token(_plain(verb), "word", start, end), Token("not", "word", start, end)]
            continue
        kind = _kind(word, first=not (found or article))
        text = _plain(word) if kind != "name" else words.fold(word)
        if (
            kind == "name"
            and [t.kind for t in found[-2:]] == ["name", "word"]
            and found[-1].text in _PARTICLES
        ):
            text = f"{found.pop().text} {text}"
        if kind == "name" and found and found[-1].kind == "name" and not article:
            found[-1] = replace(found[-1], text=f"{found[-1].text} {text}", end=end)
        else:
            found.append(Token(text, kind, start, end, article))
        article = False
    return _with_topic(_in_common_terms(found), topic)


def stems(token: Token) -> list[str]:
    """Word by word, the same whether or not a capital made a name of it."""
    return [_plain(word) for word in token.text.split()]


def _kind(word: str, first: bool) -> Kind:
    if _YEAR.fullmatch(word):
        return "year"
    if re.fullmatch(r"-?\d[\d.,]*", _plain(word)):
        return "number"
    if word in MONTHS:
        return "month"
    if word[0].isupper() and not (first and word.lower() in STOPWORDS):
        return "name"
    return "word" if word[0].isalnum() or word in "%$€£°" else "mark"


def _plain(word: str) -> str:
    word = _THOUSANDS.sub("", words.fold(word).replace("−", "-"))
    if word not in STOPWORDS and len(word) > 3:
        word = words.singular(word)
    return _SAME.get(word, word)


def _in_common_terms(found: list[Token]) -> list[Token]:
    """What happened "on 7 May 1867" happened "in 1867", and what "stands in" a place "is" there."""
    for i, token in enumerate(found[:-1]):
        placed = found[i + 1].text in ("in", "on", "about") or found[i + 1].kind == "number"
        if token.text == "on" and any(near.kind == "month" for near in found[i + 1 : i + 3]):
            found[i] = replace(token, text="in")
        elif token.kind == "year" and _is_plural(found[i + 1]):
            found[i] = replace(token, kind="number")
        elif token.text in ("stand", "lie") and placed:
            found[i] = replace(token, text="is")
    return found


def _is_plural(token: Token) -> bool:
    return token.kind == "word" and token.content and token.end - token.start > len(token.text)


def _with_topic(found: list[Token], topic: str) -> list[Token]:
    """A clause may open with the topic's last words alone: "The tower", or "Curie"."""
    name = [stem for token in tokens(topic) for stem in stems(token)] if topic else []
    for start in reversed(
        [0, *(i for i, token in enumerate(found, 1) if token.text in (",", ";"))]
    ):
        for end in range(min(start + len(name), len(found)), start, -1):
            opening = [stem for token in found[start:end] for stem in stems(token)]
            if opening == name[-len(opening) :]:
                found[start:end] = [Token(TOPIC, "name", found[start].start, found[end - 1].end)]
                break
    return found
