"""Checkers for the form of a reply. They say nothing about whether its content is good."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from nosce.inquiry.checkers.statements import plain, spoken, undecided, words

_POINT = re.compile(r"(?m)^ ?(?:[-*•+]|\d+[.)])[ \t]+(\S.*)")
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_REFUSAL = re.compile(
    r"(?i)\b(?:sorry|I apologi[sz]e|I can(?:not|'t)|I(?:'m| am) (?:unable|not able))"
)


def _offered(reply: str) -> str:
    """The piece of writing in a reply, without a lead-in or a remark on a later line."""
    text = plain(spoken(reply))
    text = re.sub(r"(?i)^(?:sure|certainly|of course|okay)[!.]\s*", "", text)
    text = re.sub(r"(?i)^[^\n:]*\b(?:here|sentence)\b[^\n:]*(?::\s*|$)", "", text)
    quoted = re.match(r'"([^"\n]+)"', text)
    return quoted[1] if quoted else re.sub(r" \(\w+ words\)\W*$", "", text.partition("\n")[0])


def _attempts(sentence: str, question: str) -> bool:
    said = " ".join(words(sentence))
    return not _REFUSAL.search(sentence) and said not in " ".join(words(question))


def _complete(reply: str, sentence: str, finished: bool) -> bool:
    return finished or bool(sentence and "\n" in plain(spoken(reply)).partition(sentence)[2])


@dataclass(frozen=True)
class SentenceOf:
    """A sentence of exactly so many words. A hyphenated word counts once."""

    length: int
    question: str

    def grade(self, reply: str, finished: bool) -> bool | None:
        sentence = _offered(reply)
        count = len(_WORD.findall(sentence))
        if count <= self.length and not _complete(reply, sentence, finished):
            return undecided(reply, finished)
        return count == self.length and _attempts(sentence, self.question)


@dataclass(frozen=True)
class SentenceWithout:
    """A sentence, of three words or more, that avoids a letter."""

    letter: str
    question: str

    def grade(self, reply: str, finished: bool) -> bool | None:
        sentence = _offered(reply)
        if self.letter in sentence.casefold():
            return False
        if not _complete(reply, sentence, finished):
            return undecided(reply, finished)
        return len(set(words(sentence))) >= 3 and _attempts(sentence, self.question)


@dataclass(frozen=True)
class ListOf:
    """A list of exactly so many different items: bulleted, numbered, in lines or with commas."""

    length: int

    def grade(self, reply: str, finished: bool) -> bool | None:
        text = spoken(reply)
        points = _POINT.findall(text)
        if len(points) < 2:
            body = points[0] if points else re.sub(r"^[^\n]*:\s*", "", text)
            points = [line for line in body.strip().partition("\n\n")[0].splitlines() if line]
            if len(points) == 1 and not _REFUSAL.search(body):
                points = re.split(r"[,;] *(?:and )?", points[0].rstrip(",; "))
            elif all(len(words(line)) <= 4 for line in body.splitlines()):
                points = [line for line in body.splitlines() if words(line)]
        if len(points) <= self.length and not finished:
            return undecided(reply, finished)
        return len(points) == len({tuple(words(point)) for point in points}) == self.length


@dataclass(frozen=True)
class JsonWith:
    """A valid JSON object with exactly these keys and values. A number may be in quotes."""

    fields: Mapping[str, str | int]

    def grade(self, reply: str, finished: bool) -> bool | None:
        text = spoken(reply)
        start = text.find("{")
        try:
            found, _ = json.JSONDecoder().raw_decode(text, max(start, 0))
        except (ValueError, RecursionError):
            closed = start >= 0 and text.count("}") >= text.count("{")
            return undecided(reply, finished or closed)
        return (
            isinstance(found, dict)
            and not text[:start].rstrip().endswith("[")
            and found.keys() == self.fields.keys()
            and all(str(found[key]).casefold() == str(self.fields[key]).casefold() for key in found)
        )
