"""Keeps a stream of free thought from repeating itself, or falling apart."""

import re
from collections import deque
from collections.abc import Iterable
from typing import Literal

from nosce.answering import sentences
from nosce.chat.reading import Reader
from nosce.errors import Cancelled, NosceError
from nosce.memory import Recall
from nosce.memory.columns import dots
from nosce.text import words

Fault = Literal["gibberish", "repetition", "rut", "chatter", "human", "forgotten"]

FAULTS: dict[Fault, str] = {
    "gibberish": "it makes no sense",
    "repetition": "it repeats an earlier thought",
    "rut": "it is stuck in a rut",
    "chatter": "it talks to someone who is not there",
    "human": "it claims a human life",
    "forgotten": "what it follows was forgotten",
}

RECENT = 12
"""How many of the latest thoughts a rut is looked for in."""

_NEIGHBOURS = 5
_SAME_WORDS = 0.7
_SAME_MEANING = 0.93
_RUT_RUN = 4
_RUT_SHARE = 0.5
_NO_WORD = re.compile(r"([^\W\d])\1{3}|[b-df-hj-np-tv-xz]{7}|[a-z]{28}|\ufffd")
_AS_ASSISTANT = re.compile(r"\b(?:let's|let me|please|happy to help|here(?:'s| is| are))\b")


class Guard:
    """``earlier`` is the latest stored thoughts, oldest first."""

    def __init__(self, recall: Recall, reader: Reader, earlier: Iterable[str]) -> None:
        self._recall, self._reader = recall, reader
        self._recent = deque(earlier, RECENT)

    def keep(self, text: str) -> None:
        self._recent.append(text)

    def fault(self, text: str, start: str) -> Fault | None:
        """``start`` is the memory that its train of thought began from."""
        if is_gibberish(text):
            return "gibberish"
        if sentences.addresses(text) or _AS_ASSISTANT.search(sentences.plain(text)):
            return "chatter"
        if self._reader.sentence_kinds([text]) == ["person"]:
            return "human"
        if self._repeats(text, start):
            return "repetition"
        return "rut" if self._in_a_rut(text) else None

    def _repeats(self, text: str, start: str) -> bool:
        """Recall brings the likeliest of all the thoughts ever stored."""
        hits = self._recall.search(text, _NEIGHBOURS, kinds=("thought",), wait=False)
        others = list(dict.fromkeys([start, *self._recent, *(hit.passage for hit in hits)]))
        mine = _matter(text)
        for theirs in map(_matter, others):
            if len(mine & theirs) >= _SAME_WORDS * max(min(len(mine), len(theirs)), 3):
                return True
        if not (hits and self._recall.ready):
            return False
        try:
            vectors = self._recall.embed([text, start, *(hit.passage for hit in hits)])
        except Cancelled:
            raise
        except NosceError:
            return False
        return bool(dots(vectors[1:], vectors[0]).max() >= _SAME_MEANING)

    def _in_a_rut(self, text: str) -> bool:
        """Whether it opens as the last two did, or has a word that keeps coming back."""
        openings = [words.words(each)[:2] for each in list(self._recent)[-2:]]
        if openings == [words.words(text)[:2]] * 2:
            return True
        recent = [words.stems(each) for each in self._recent]
        return any(
            sum(stem in each for each in recent[-_RUT_RUN:]) == _RUT_RUN
            or sum(stem in each for each in recent) >= _RUT_SHARE * RECENT
            for stem in words.stems(text)
        )


def _matter(text: str) -> set[str]:
    """Other numbers make no other thought."""
    return {stem for stem in words.stems(text) if not stem.isdigit()}


def is_gibberish(text: str) -> bool:
    """Cut off, mostly symbols, made of non-words, or looping within itself."""
    said, solid = words.terms(text).split(), "".join(text.split())
    if len(said) < 4 or not text.endswith((".", "!", "?")) or _NO_WORD.search(text):
        return True
    loops = len(set(said)) < len(said) / 2 or words.loops(text, run=3)
    return loops or sum(map(str.isalpha, solid)) < 0.6 * len(solid) or not words.content_words(text)
