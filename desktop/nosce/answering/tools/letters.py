"""The letter counter: counting, spelling out, reversing and picking the letters of a text."""

import re
from collections.abc import Callable
from functools import cache

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.numerals import counted
from nosce.answering.tools.request import Request

_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth"),
)
# Unless it is quoted or called a word, each of these stands for something else.
_REFERENCES = re.compile(
    r"(?i)it|its|this|that|these|those|them|there|here|mine|yours|me|you|one|each|all|total|words?"
    r"|names?|something|anything|everything|lists?|order|text|strings?|alphabet|scrabble|wordle"
)

_TEXT = (
    r"(?P<named>(?:the |this )?(?:word|name|phrase|sentence|string|text):? )?"
    r"(?:\"(?P<double>[^\"]+)\"|'(?P<single>[^\"]+)'|(?P<bare>[^\W\d_]+))"
)
_LETTER = r"(?:the )?(?:letter )?[\"']?(?P<letter>[^\W\d_])[\"']?"
_LETTERS = rf"(?:letters (?=.{{1,3}} ))?{_LETTER}(?:'?s)?[\"']?(?: letters)?"
_HOW_MANY = r"(?:(?:count )?how many|count(?: the)?|(?:what(?:'?s| is) )?(?:the )?number of)"
_IN = r"(?:(?:are|is|appear|occur)(?: there)? |there are |do you see )?in"
_WHAT = r"(?:(?:what|which)(?:'?s| is| are) )?"
_BACKWARDS = r"(?:backwards?|in reverse(?: order)?|reversed)"
_PLACE = (
    rf"(?P<place>last|final|{'|'.join(_ORDINALS)}|[1-9][0-9]?(?:st|nd|rd|th))"
    r"(?P<from_end>[ -](?:to|from)[ -]last|[ -]last)?"
)
_ONE_BY_ONE = r"(?:letter[ -]by[ -]letter|one letter at a time)"
_SEPARATED = r"(?:,? with (?:hyphens|dashes) between (?:the letters|them))?"


def _call(skill: str, size: int, answer: str, sentence: str) -> ToolCall:
    return ToolCall("letter counter", ((skill, size),), answer, sentence)


def _count(text: str, found: re.Match[str]) -> ToolCall:
    count = sum(map(str.isalpha, text))
    return _call(
        "count-letters", count, str(count), f'The number of letters in "{text}" is {count}'
    )


def _count_one(text: str, found: re.Match[str]) -> ToolCall:
    letter = found["letter"].lower()
    count = sum(each.lower() == letter for each in text)
    sentence = f'The number of times that "{letter}" appears in "{text}" is {count}'
    return _call("count-one-letter", len(text.split()), str(count), sentence)


def _spell(text: str, found: re.Match[str]) -> ToolCall | None:
    spelt = "-".join(text)
    sentence = f'Letter by letter, "{text}" is {spelt}'
    return _call("spell", len(text), spelt, sentence) if text.isalpha() else None


def _reverse(text: str, found: re.Match[str]) -> ToolCall:
    return _call("reverse-word", len(text), text[::-1], f'"{text}" backwards is {text[::-1]}')


def _pick(text: str, found: re.Match[str]) -> ToolCall:
    letters = [each for each in text if each.isalpha()]
    place = found["place"].lower()
    last = place in ("last", "final")
    steps = 1 if last else _ORDINALS.index(place) + 1 if place in _ORDINALS else int(place[:-2])
    from_end = last or bool(found["from_end"])
    # Counting from the end is a little harder than counting as far from the start.
    size = 2 * steps - (not from_end)
    name = f"{place} to last" if found["from_end"] else place
    if steps > len(letters):
        length, lacking = counted(len(letters), "letter"), f"no {name} letter"
        return _call("nth-letter", size, lacking, f'With {length}, "{text}" has {lacking}')
    letter = letters[-steps if from_end else steps - 1]
    return _call("nth-letter", size, letter, f'The {name} letter of "{text}" is {letter}')


_Reading = Callable[[str, re.Match[str]], ToolCall | None]
_FORMS: tuple[tuple[str, _Reading], ...] = (
    (rf"{_HOW_MANY} letters {_IN} {_TEXT}", _count),
    (rf"how many letters (?:does|long is|make up) {_TEXT}(?: have| contain)?", _count),
    (rf"how many letters {_TEXT} (?:has|contains)", _count),
    (rf"{_HOW_MANY} {_LETTERS} {_IN} {_TEXT}", _count_one),
    (rf"how many {_LETTERS} does {_TEXT} (?:have|contain)(?: in it)?", _count_one),
    (rf"{_HOW_MANY} (?:occurrences|instances) of {_LETTER} {_IN} {_TEXT}", _count_one),
    (
        rf"(?:{_HOW_MANY} times|how often) (?:does |is |that )?{_LETTER} "
        rf"(?:appears? |occurs? |used |shows? up )?in {_TEXT}",
        _count_one,
    ),
    # A plain "spell X" is left to the model, since the user's X may be the misspelling.
    (rf"spell out {_TEXT}(?:,? {_ONE_BY_ONE})?{_SEPARATED}", _spell),
    (rf"spell {_TEXT}(?: out|(?: out)?,? {_ONE_BY_ONE}){_SEPARATED}", _spell),
    (rf"(?:what are|list) the letters (?:of|in) {_TEXT}(?:,? in order)?", _spell),
    (
        rf"(?:(?:how (?:do|would) (?:you|i) )?(?:spell|write|say|type)) {_TEXT} {_BACKWARDS}",
        _reverse,
    ),
    (rf"what(?:'?s| is) {_TEXT} (?:spelled |spelt |written )?{_BACKWARDS}", _reverse),
    (rf"{_TEXT} (?:spelled|spelt) {_BACKWARDS}", _reverse),
    (
        rf"reverse (?:the letters (?:of|in) |(?=[\"']|(?:the|this) (?:word|string))){_TEXT}",
        _reverse,
    ),
    (rf"{_WHAT}(?:the )?{_PLACE} letter (?:of|in) {_TEXT}", _pick),
    (rf"(?:what|which) letter (?:comes|is) {_PLACE} in {_TEXT}", _pick),
)


@cache
def _languages_and_scripts() -> set[str]:
    from babel import Locale

    english = Locale("en")
    return {name.casefold() for name in (*english.languages.values(), *english.scripts.values())}


def _refers(word: str) -> bool:
    return bool(_REFERENCES.fullmatch(word)) or word.casefold() in _languages_and_scripts()


def answer(request: Request) -> ToolCall | None:
    for pattern, read in _FORMS:
        if found := re.fullmatch(pattern, request.text, re.IGNORECASE):
            if found["bare"] and not found["named"] and _refers(found["bare"]):
                return None
            text = found["double"] or found["single"] or found["bare"]
            # Where a letter takes several code points, counting or reversing them would mislead.
            if all(each.isalpha() or each.isascii() for each in text) and "' " not in text:
                return read(text, found)
    return None
