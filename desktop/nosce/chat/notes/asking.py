"""What a look-up needs of a message's words: its subject, and the premises that it gives."""

import re

from nosce.answering import sentences
from nosce.text.numbers import numbers

_TALK = r"talk\w*|discuss\w*|chat\w*|sp(?:eak|oke|oken|eaking)|cover\w*|go over|went over"
_SAY = (
    r"say|said|saying|tell|told|telling|ask\w*|mention\w*|answer\w*|repl\w+|suggest\w*"
    r"|recommend\w*|advi[sc]e\w*|explain\w*|g[ai]ve|wr[io]te"
)
_PAST_WORDING = re.compile(
    rf"\b(?:{_TALK}|{_SAY}|conversations?|discussions?|summar\w+|recap|topics?|things?|last|time"
    r"|previous\w*|earlier|recent\w*|lately|far|ago|back|long|leave|happened|questions?|chatgpt"
    r"|claude|assistant|list|subjects?|together|first|main|came|come)\b"
)
_PUZZLE_PREMISES = 3
_ABOUT_BEFORE = re.compile(
    r"\b(?:before|used? to|previous\w*|former\w*|old (?!am|is|are)|originally|ever|did i|was my)\b"
)
_FOR_A_NUMBER = re.compile(r"\b(?:how (?:many|much|far|long|old|fast)|total|average|calculate)\b")


def subject_of_past(message: str) -> frozenset[str]:
    """What a question about past conversations asks about; empty if only about the talk itself."""
    return sentences.topic(_PAST_WORDING.sub(" ", sentences.plain(message)))


def about_before(message: str) -> bool:
    """Whether something that is no longer true could be the answer."""
    return bool(_ABOUT_BEFORE.search(sentences.plain(message)))


def is_self_contained(message: str) -> bool:
    """Whether it gives premises, and asks about them."""
    given, asked = " ".join(_premises(message)), " ".join(_questions(message))
    numeric = bool(given and asked) and len(numbers(message)) > 1
    return numeric or bool(sentences.topic(given) & sentences.topic(asked))


def is_puzzle(message: str) -> bool:
    """Whether its premises are there only to be reckoned with, as a word problem's are."""
    asked = sentences.plain(" ".join(_questions(message)))
    if _FOR_A_NUMBER.search(asked) and is_self_contained(message):
        return len(numbers(message)) > 1 or message.count(",") > 1
    many = len(_premises(message)) >= _PUZZLE_PREMISES
    return bool(asked and many) and not sentences.is_personal(message)


def _premises(message: str) -> list[str]:
    return list(filter(sentences.tells, sentences.split(message)))


def _questions(message: str) -> list[str]:
    return list(filter(sentences.asks, sentences.split(message)))
