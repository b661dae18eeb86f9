"""The list tool: sorting, reversing and counting a list, and finding its extreme number."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.numerals import NUMBER, digits
from nosce.answering.tools.request import Request

_LIST = r"(?P<list>[^:?;]+?)"
_THESE = (
    r"(?:(?:these|this|the following|the|my)(?: list of)?"
    r"(?: (?:numbers|words|names|items|things|list))?)"
)
_SORT = r"(?:sort|order|put|arrange)"
_UP = r"(?:smallest|lowest|least|low)"
_DOWN = r"(?:largest|highest|biggest|greatest|high)"
_ORDER = (
    rf"(?:(?:in(?:to)? order )?from (?:{_UP} to {_DOWN}|(?P<falling>{_DOWN} to {_UP}))"
    r"|(?:in(?:to)? )?(?:ascending|increasing|numerical|(?P<descending>descending|decreasing))"
    r"(?: order)?|(?P<alphabetical>alphabetically|in(?:to)? alphabetical order))"
)
_EXTREME = rf"(?:the )?(?:(?P<least>{_UP}|smaller|lower)|{_DOWN}|larger|bigger|greater|higher)"
_WHAT = r"(?:what|which)(?:'?s| is)"
_WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"

_Terms = dict[str, str | None]


def _elements(listed: str) -> list[str]:
    """Numbers, or names of up to three words. Empty if the text is not plainly a list."""
    numeric = not re.search(r"[^-0-9., ]", re.sub(" (?:and|or) ", " ", listed))
    if numeric:
        # With no spaces, "100,200" could be one number or two.
        if " " not in listed and re.search(r",[0-9]{3}\b", listed):
            return []
        parts = re.split(r",? (?:and |or )?" if " " in listed else ",", listed)
        grouped = r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?"
        parts = [part.replace(",", "") if re.fullmatch(grouped, part) else part for part in parts]
    else:
        parts = re.split(r", ?(?:and )?", listed)
        # "Tea, salt and pepper" could be two things or three.
        if re.search(r"(?i)\b(?:and|or|then|but|in|by|with|except|i|my|it)\b", " ".join(parts)):
            return []
    shape = rf"-?{NUMBER}" if numeric else rf"{_WORD}(?: {_WORD}){{0,2}}"
    return parts if len(parts) > 1 and all(re.fullmatch(shape, part) for part in parts) else []


def _call(skill: str, size: int, lead: str, result: str) -> ToolCall:
    return ToolCall("list tool", ((skill, size),), result, f"{lead} {result}")


def _alphabetical(element: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", element.casefold()) if c.isalpha())


def _sort(elements: list[str], terms: _Terms) -> ToolCall | None:
    if elements[0][-1].isdigit():
        falling = bool(terms.get("falling") or terms.get("descending"))
        lead = "From largest to smallest:" if falling else "From smallest to largest:"
        ordered = ", ".join(sorted(elements, key=Fraction, reverse=falling))
        return (
            None
            if terms.get("alphabetical")
            else _call("sort-numbers", len(elements), lead, ordered)
        )
    if not terms.get("alphabetical"):
        return None
    ordered = ", ".join(sorted(elements, key=_alphabetical))
    return _call("sort-words", len(elements), "In alphabetical order:", ordered)


def _reverse(elements: list[str], terms: _Terms) -> ToolCall:
    return _call("reverse-list", len(elements), "In reverse order:", ", ".join(elements[::-1]))


def _count(elements: list[str], terms: _Terms) -> ToolCall | None:
    if terms.get("words") and any(" " in element for element in elements):
        return None
    return _call("count-items", len(elements), "The number of items is", str(len(elements)))


def _extreme(elements: list[str], terms: _Terms) -> ToolCall | None:
    if not elements[0][-1].isdigit() or len(set(map(Fraction, elements))) == 1:
        return None
    pick, name = (min, "smallest") if terms["least"] else (max, "largest")
    size = max(digits(Fraction(element)) for element in elements)
    return _call("largest-number", size, f"The {name} number is", pick(elements, key=Fraction))


_FORMS: tuple[tuple[str, Callable[[list[str], _Terms], ToolCall | None]], ...] = (
    (rf"{_SORT}(?: {_THESE})? {_ORDER}:? {_LIST}", _sort),
    (rf"(?:{_SORT}(?: {_THESE})?:?|what is) {_LIST},? {_ORDER}", _sort),
    (rf"sort(?: {_THESE})?:? {_LIST}", _sort),
    (rf"(?P<alphabetical>alphabeti[sz]e)(?: {_THESE})?:? {_LIST}", _sort),
    (rf"reverse (?:the order of )?{_THESE}: {_LIST}", _reverse),
    (rf"(?:write|put|list) {_THESE} (?:in reverse(?: order)?|backwards): {_LIST}", _reverse),
    (rf"what is {_THESE} from last(?: item)? to first: {_LIST}", _reverse),
    (
        r"(?:how many|count the) (?:items|things|elements|entries|(?P<words>words))(?: are)?"
        rf"(?: there)? (?:in|on) (?:this|the|my) list: {_LIST}",
        _count,
    ),
    (
        rf"i (?P<verb>pack|order|list)ed these (?:things|items): {_LIST}\. "
        r"how many (?:things|items) did i (?P=verb)",
        _count,
    ),
    (rf"which(?: of {_THESE}| number| one)? is {_EXTREME}[:,]? {_LIST}", _extreme),
    (
        rf"(?:{_WHAT} )?{_EXTREME}(?: number)?(?: (?:in|of|among)(?: {_THESE})?)?[:,]? {_LIST}",
        _extreme,
    ),
    (rf"here are some numbers: {_LIST}\. {_WHAT} {_EXTREME}", _extreme),
)


def answer(request: Request) -> ToolCall | None:
    for pattern, read in _FORMS:
        found = re.fullmatch(pattern, request.text, re.IGNORECASE)
        if found and (elements := _elements(found["list"])):
            # What looks like a closing courtesy may be the last word of the list.
            runs_on = re.match(r"(?i),? ?(?!please\b)\w", request.rest)
            if runs_on and found.end("list") == found.end() and elements[-1][-1].isalpha():
                return None
            return read(elements, found.groupdict())
    return None
