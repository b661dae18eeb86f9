"""Whether a memory that is close to a message also has something to tell it.

The relevance gate goes by likeness, and the likest thing to a question is another question.
"""

import re

from nosce.answering import sentences
from nosce.chat.notes import asking
from nosce.chat.notes.lookup import clipped, is_reply, is_users
from nosce.memory import Hit, Memory
from nosce.text import words

# "What can I feed my cat Felix?" only asks, and yet gives the cat's name away.
_NAMES_OWN = re.compile(r"\b[Mm]y (\w+),? (?!I\b)[A-Z]\w+")
_OFFER = re.compile(r"\b(?:would you like|do you want|anything else|help)\b", re.I)
_NOT_AN_ANSWER = sentences.stems("nothing nope sure great cool nice good fine wrong right correct")
_LEAST_STATEMENT_WORDS = 4
_COPULA = re.compile(r"\b(?:is|are|means)\b|[:=]|[^\x00-\u024f]")
# "My cat's name" has nothing to do with "My dog is called Rex".
_SAYS_LITTLE = sentences.stems("name favourite")
# Nor has "Where do penguins live?" with "I live in Oslo".
_EVERYDAY = sentences.stems(
    "live work like love make go get take use grow play eat come move first last next new old big "
    "small good best long year day week time people world one two three red blue green black white "
    "letter number"
)
_CLOSE_WITHOUT_A_WORD = 0.4


def _subjects(text: str) -> frozenset[str]:
    """All that a text asks about, and of each statement only the thing that it begins with."""
    found: set[str] = set()
    for part in sentences.split(text):
        about = sentences.topic(part) - _EVERYDAY
        telling = [s for s in map(sentences.stem, words.content_words(part)) if s in about]
        found.update(telling if sentences.asks(part) or not part.isascii() else telling[:1])
    return frozenset(found)


class Question:
    """A message, ready to be compared with what was recalled for it."""

    def __init__(self, text: str, about_the_model: bool) -> None:
        self.topic = sentences.topic(text)
        self._names = sentences.names(text)
        self._personal = sentences.is_personal(text)
        self._self_contained = asking.is_self_contained(text)
        self._about_assistant = about_the_model and not self._personal
        self._puzzle = asking.is_puzzle(text)
        self._subjects = self._names | _subjects(text)

    def touches(self, text: str) -> bool:
        """Whether a text shares a word that counts, and is not about something else by name."""
        stems = sentences.stems(text)
        # Asked its own name, a small model would give the user's.
        if self._about_assistant and sentences.is_personal(text) and not self._names & stems:
            return False
        shared = {stem for stem in self.topic & stems if not (stem.isdigit() and len(stem) < 3)}
        if self.topic - _SAYS_LITTLE:
            shared -= _SAYS_LITTLE
        if not self._personal and self.topic - _EVERYDAY:
            shared = (shared - _EVERYDAY) & self._subjects
        return bool(shared) and (self._personal or not self._names or bool(self._names & stems))

    def is_answered_by(self, asked: str, answer: Memory) -> bool:
        if answer.speaker:
            return self.touches(f"{answer.speaker} {asked} {clipped(answer.text)}")
        says = sentences.topic(answer.text) - _NOT_AN_ANSWER or len(answer.text.split()) == 1
        about_them = self._personal and sentences.addresses(asked) and not _OFFER.search(asked)
        return bool(says and about_them and self.touches(f"{asked} {clipped(answer.text)}"))

    def useful_part(self, hit: Hit) -> str:
        """The part of a hit that belongs in the prompt; empty if none does."""
        memory, text = hit.memory, hit.passage
        if is_reply(memory):
            return ""
        if memory.kind == "document":
            close = hit.signals["closeness"] >= _CLOSE_WITHOUT_A_WORD
            return text if close or self.topic & sentences.stems(text) else ""
        if self._puzzle and not self._personal:  # Its Felix is not the user's cat.
            return ""
        if memory.kind == "message":
            text = self._told(memory, text)
        if not text:
            return ""
        if self._personal and (sentences.is_personal(text) or memory.kind == "fact"):
            own = is_users(memory) or not memory.speaker
            if own and not self._self_contained:
                return text
        return text if self.touches(f"{memory.speaker or ''} {text}") else ""

    def _told(self, memory: Memory, passage: str) -> str:
        """What a message states, less its questions and what it only supposes for their sake."""
        parts = sentences.split(passage)
        told = [part for part in parts if sentences.tells(part)]
        if not told:
            owned = (sentences.stems(thing) for thing in _NAMES_OWN.findall(passage))
            return passage if self._personal and any(self.topic & each for each in owned) else ""
        whole = clipped(memory.text)
        if any(sentences.asks(part) and sentences.topic(part) for part in sentences.split(whole)):
            if self._self_contained:
                supposed = asking.is_puzzle(whole)
                told = [] if supposed else [part for part in told if sentences.is_personal(part)]
            elif 2 * len(self.topic & sentences.stems(" ".join(told))) <= len(self.topic):
                told = [part for part in told if sentences.is_personal(part)]
        text = " ".join(told)
        # A few bare words, such as "capital of Peru", are a search and not a statement.
        bare = len(text.split()) < _LEAST_STATEMENT_WORDS and not _COPULA.search(text)
        return "" if bare and not sentences.is_personal(text) else text
