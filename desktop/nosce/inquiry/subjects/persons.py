"""Puts a guess about the user in the second person for them, and in the first for the profile."""

from nosce.answering.sentences import second_person
from nosce.chat.reading.statements import clauses_of
from nosce.text import sentences, words

INTERESTED = "I am interested in "

_OPENS_WITH_WRITER = ("i", "my", "we", "our")
_PRONOUNS = {
    "you": "I",
    "you're": "I'm",
    "you've": "I've",
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
}
_AFTER_YOU = {"are": "am", "aren't": "am not", "were": "was", "weren't": "wasn't"}
_AFTER_THE_USER = {
    "is": "am",
    "isn't": "am not",
    "was": "was",
    "has": "have",
    "hasn't": "haven't",
    "does": "do",
    "doesn't": "don't",
    "goes": "go",
}


def addressed(statement: str) -> str:
    """Only a plain English clause is turned. Anything else would be garbled, and is quoted."""
    text, said = statement.rstrip(".!"), words.words(statement)
    plain = len(sentences.split(text)) == len(clauses_of(text)) == 1
    turned = second_person(text) if plain and said and said[0] in _OPENS_WITH_WRITER else None
    return turned if turned and "am" not in words.words(turned) else f"“{text}” is true of you"


def as_the_user(text: str) -> str:
    """Turns a sentence that opens with "you", "your" or "the user". Any other stays as it is."""
    said = text.replace("’", "'").split()
    match [word.casefold() for word in said[:3]]:
        case ["the", "user's", _]:
            said[:2] = ["my"]
        case ["the", "user", verb]:
            said[:3] = ["I", _AFTER_THE_USER.get(verb) or words.singular(verb)]
        case ["you", verb, *_]:
            said[:2] = ["I", _AFTER_YOU.get(verb, said[1])]
        case [first, *_] if first in _PRONOUNS:
            pass
        case _:
            return text
    turned = " ".join(_PRONOUNS.get(word.casefold(), word) for word in said)
    return turned[0].upper() + turned[1:]
