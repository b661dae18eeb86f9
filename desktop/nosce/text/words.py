"""Words and their stems, the terms of the keyword indexes, and FTS5 phrases.

Scripts that are written without spaces are indexed a character at a time and searched as phrases,
which finds a word of any length with no dictionary.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator

from Stemmer import Stemmer

from nosce.text import sentences
from nosce.text.stopwords import STOPWORDS

# Thai and Lao, Myanmar, Khmer, kana, Han, Hangul (whose particles join the word), rarer Han.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_WORD = re.compile(f"[{_UNSPACED}]+|[^ {_UNSPACED}]+")
_AS_WRITTEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_PLURAL = re.compile(r"(?:(?<=ch|sh|ss)es|(?<=x)es|(?<=\w[^s'])s)$")
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
# People often leave the question mark off. The verb tells "When is" from "When I was young".
_ASKS = re.compile(
    r"(please,? )?(tell me|remind me (what|wh\w+|how)|explain|describe|define)\b"
    r"|(what|which|who|when|where|why|how)(['’]s| (is|are|was|were|do|does|did|can|many|much))\b"
)


class _Separators(dict[int, int]):
    """A ``str.translate`` table that blanks all but letters, digits and their marks."""

    def __missing__(self, code: int) -> int:
        kept = unicodedata.category(chr(code))[0] in "LNM" and code not in _VARIATION_SELECTORS
        self[code] = code if kept else ord(" ")
        return self[code]


_SEPARATORS = _Separators()


def fold(text: str) -> str:
    """The text without its differences of case and of Unicode form."""
    return unicodedata.normalize("NFKC", text).casefold()


def plain(text: str) -> str:
    """Folded, with straight apostrophes and single spaces, as patterns expect it."""
    return " ".join(fold(text).replace("’", "'").split())


def statement(text: str) -> str:
    """The same for two wordings that differ only in case, spacing and final punctuation."""
    return " ".join(fold(text).split()).rstrip(" .!?,;:。、")


def words(text: str) -> list[str]:
    """The folded words. A run of an unspaced script is one word, its characters set apart."""
    found = _WORD.findall(fold(text).translate(_SEPARATORS))
    return [" ".join(word) if _UNSPACED_CHARACTER.match(word) else word for word in found]


def as_written(text: str) -> Iterator[re.Match[str]]:
    """The runs of letters and the figures, unfolded and in place. "1,250.5" is one, "5kg" two."""
    return _AS_WRITTEN.finditer(text)


def terms(text: str) -> str:
    """The text as the keyword indexes read it."""
    return " ".join(words(text))


def content_words(text: str) -> list[str]:
    """The distinct words that say what a text is about; in unspaced scripts, character pairs."""
    found: list[str] = []
    for word in words(text):
        if " " in word:
            found += map(" ".join, itertools.pairwise(word.split()))
        elif word not in STOPWORDS:
            found.append(word)
    return list(dict.fromkeys(found))


def stem(word: str) -> str:
    """Snowball's English stem of a folded word. A number or a code stays as it is."""
    # A stemmer is cheap to make, and not safe to share between threads.
    return str(Stemmer("english", 0).stemWord(word)) if word.isalpha() else word


def singular(word: str) -> str:
    """Less only a plural's ending, where a stem would make one of "paints" and "paintings"."""
    return f"{word[:-3]}y" if len(word) > 4 and word.endswith("ies") else _PLURAL.sub("", word)


def stems(text: str) -> frozenset[str]:
    """Those of the content words."""
    return frozenset(map(stem, content_words(text)))


def loops(text: str, run: int) -> bool:
    """Whether over a fifth of its runs of so many words have come before."""
    said = terms(text).split()
    runs = [tuple(said[start : start + run]) for start in range(len(said) - run + 1)]
    return len(set(runs)) < 0.8 * len(runs)


def is_question(text: str) -> bool:
    """Whether a text only asks: each of its sentences is a question, a request or a greeting."""
    parts = [fold(part) for part in sentences.split(text, "every")]
    asking = [part.endswith("?") or bool(_ASKS.match(part)) for part in parts]
    return any(asking) and all(
        asks or not content_words(part) for asks, part in zip(asking, parts, strict=True)
    )


def phrase(word: str) -> str:
    """One of ``words`` as an FTS5 query. It holds no quote mark, so it cannot become syntax."""
    return f'"{word}"'
