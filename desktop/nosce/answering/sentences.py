"""Reads English sentences by their form: which ask, which tell, and who they are about."""

import re

from nosce.text import sentences, words
from nosce.text.numbers import numbers
from nosce.text.words import plain as plain

_QUESTION_WORD = r"what|which|who|whose|when|where|why|how"
_AUXILIARY = r"is|are|was|were|do|does|did|can|could|would|will|should"
# "I'm vegan, so what can I cook?" tells one thing and asks another.
_TURN_TO_ASKING = re.compile(
    rf"(?:[,;:]| [-–—]) (?:so |but |and )?(?=(?:{_QUESTION_WORD}|{_AUXILIARY}|any)\b[^.]*\?$)", re.I
)
_OPENING = r"(?:(?:please|now|ok|okay|also|and|then|just|so|hey|hi|briefly|quick(?:ly)?)[,:]? )*"
_CONDITION = r"(?:(?:in|using|without|with|as|from|given|if|starting) [^,]{1,60}, )?"
_REQUEST = re.compile(
    _OPENING
    + _CONDITION
    + r"(?:(?:add|answer|arrange|calculate|check|choose|classify|compare|complete|compute"
    r"|continue|convert|count|create|define|describe|divide|draft|evaluate|explain|find|fix"
    r"|generate|give|help|identify|imagine|list|make|multiply|name|output|pick|pretend|print|put"
    r"|read|recommend|repeat|reply|respond|reverse|rewrite|round|say|show|simplify|solve|sort"
    r"|spell|state|subtract|suggest|summari[sz]e|suppose|tell|think|translate|use|work out|write)"
    r" (?!is\b|are\b|means\b)|true or false|yes or no|i (?:wonder|was wondering)"
    r"|i(?: want| need| would like|'d like) (?:you )?to (?:know|write|tell|explain|help)"
    rf"|(?:{_QUESTION_WORD})(?:'s|s| (?:{_AUXILIARY}|many|much|long|old|far))\b"
    rf"|(?:{_AUXILIARY}) (?:you|i|we|it|there)\b)"
)
_LEFT_OPEN = re.compile(r"(?:\b(?:is|are|equals)|=|__+)\s*(?:\.\.\.|…|:)?$|___")
_TELLS_BY_ASKING = re.compile(
    _OPENING + r"(?:did you know|(?:can|could|will|would) you (?:please )?(?:remember|note) that"
    r"|did i (?:mention|tell you) that)\b(?! (?:what|who|where|when|how|why))"
)
_FIRST_PERSON = re.compile(r"\b(?:i(?!\.e)|me|my|mine|myself|we|our|ours)\b|[我私僕]")
# These address the assistant, and say nothing of the speaker.
_COURTESY = re.compile(
    r"\b(?:(?:tell|give|show|help|remind|let|write|teach|find) me|for me\b(?!\?)|to me"
    r"|i (?:wonder|was wondering|forgot|forget|mean)|i(?: want| need| would like|'d like) to know)"
)
_SECOND_PERSON = re.compile(r"\b(?:you|your|yours|yourself)\b", re.I)
_QUOTED = re.compile(r"[\"“`]+[^\"”`]*[\"”`]*")
_TURNED = {
    "i am": "you are",
    "i was": "you were",
    "i wasn't": "you weren't",
    "am i": "are you",
    "i'm": "you're",
    "im": "you're",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "we": "you",
    "us": "you",
    "our": "your",
    "ours": "yours",
    "ourselves": "yourselves",
}
_TO_TURN = re.compile(
    r"(?<![\w/.@-])(?<!War )(?<!the )(?<!\ba )"
    rf"(?:{'|'.join(sorted(_TURNED, key=len, reverse=True))})(?![\w/@-]|\.\w)",
    re.I,
)
_SAME = {"call": "name", "favorit": "favourit", "fav": "favourit", "color": "colour"}
# These frame a question, so sharing one with a memory shows nothing.
_FRAMING = (
    "answer ask define definition describe explain give help know mean meaning mention recall "
    "remember remind reply said say talk tell term think told word write"
)
_ARITHMETIC = (
    "add calculate compute difference divide divided equal equals get larger bigger smaller less "
    "minus multiply multiplied number percent plus product result root square squared solve "
    "subtract sum take away times total work x"
)


def split(text: str) -> list[str]:
    """The sentences, with one that turns from telling to asking cut in two."""
    found: list[str] = []
    for sentence in sentences.split(text):
        first, *rest = _TURN_TO_ASKING.split(sentence, maxsplit=1)
        found += [first + ".", *rest] if rest and tells(first) else [sentence]
    return found


def asks(sentence: str) -> bool:
    """Whether a sentence is a question, a request, or a blank to fill."""
    text = plain(sentence)
    if _TELLS_BY_ASKING.match(text):
        return False
    return bool(
        text.rstrip("\"')!").endswith("?")
        or _REQUEST.match(text)
        or _LEFT_OPEN.search(text)
        or is_arithmetic(text)
    )


def tells(sentence: str) -> bool:
    return bool(words.content_words(sentence)) and not asks(sentence)


def is_arithmetic(text: str) -> bool:
    """Whether a text is a sum and nothing else."""
    found = numbers(text)
    rest = topic(text) - stems(" ".join(found))
    return len(found) > 1 and rest <= _ARITHMETIC_STEMS


def is_personal(text: str) -> bool:
    """Whether the speaker comes into it, as they do not in "Tell me a joke"."""
    return bool(_FIRST_PERSON.search(_COURTESY.sub("", plain(text))))


def addresses(text: str) -> bool:
    return bool(_SECOND_PERSON.search(text))


def second_person(text: str) -> str | None:
    """Turns "my" to "your". None if there is nothing to turn, or it would blur who is meant."""
    if addresses(text) or any(map(is_personal, _QUOTED.findall(text))) or not is_personal(text):
        return None
    straight = text.replace("’", "'")

    def turn(match: re.Match[str]) -> str:
        if match[0] in ("US", "ME", "IM") or not match[0].isascii():
            return match[0]
        turned, before = _TURNED[plain(match[0])], straight[: match.start()].rstrip()
        return turned if before and before[-1] not in ".!?" else turned.capitalize()

    turned = _TO_TURN.sub(turn, straight)
    return None if turned == straight else turned


def stem(word: str) -> str:
    """The same for "called" as for "name", and in either spelling of "favourite colour"."""
    root = words.stem(word)
    return _SAME.get(root, root)


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words.content_words(text)))


def topic(text: str) -> frozenset[str]:
    """The stems that say what a text is about."""
    return stems(text) - _FRAMING_STEMS


def names(text: str) -> frozenset[str]:
    """The stems of the words that are capitalised inside a sentence."""
    inner = (word for sentence in split(text) for word in sentence.split()[1:])
    return topic(" ".join(word for word in inner if word.lstrip("\"'“‘(")[:1].isupper()))


_FRAMING_STEMS = stems(_FRAMING)
_ARITHMETIC_STEMS = stems(_ARITHMETIC)
