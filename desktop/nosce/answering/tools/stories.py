"""The calculator's reading of a one-step story: so many things at so much each, or an area.

A story is taken only if its question asks for the product of its two numbers, in words that the
story itself has used.
"""

import re
from dataclasses import dataclass, replace

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.expression import calculate
from nosce.answering.tools.numerals import NUMBER, equation, in_digits
from nosce.answering.tools.request import Request
from nosce.text.words import singular


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GRAMMAR = _set(
    "a an the of in on at to for with and if when there is are was were be will would do does did "
    "has have had i we you he she it they that this these those them my our your his her its "
    "their me us each every per apiece all altogether total overall combined together by over "
    "across after from inside can s ve m d ll re then so"
)
_TWISTS = _set(
    "but not no t never except only some most few several half halves twice double triple quarter "
    "third dozen dozens pair pairs couple lost lose loses broke broken empty missing left remain "
    "remains remaining away more less fewer another other others extra additional also plus minus "
    "free discount off tax vat tip fee interest shipping about around roughly nearly almost least "
    "than up under between or until before already first last next same shared sharing split "
    "divide divided among average percent returned refunded cancelled ago once second both either "
    "grows increases decreases compound back round simultaneously parallel spare without maybe "
    "explain write why poem"
)
_OUTCOMES = _set("get got make makes made come comes need needed hold holds contain contains fit")
_MONEY = _set(
    "cost costs price money amount bill revenue pay paid spend spent earn earned worth value owe "
    "raise raised collect collected save saved"
)
_CURRENCIES = _set("dollar euro pound buck quid cent yen rupee")
_MASSES = _set("kg g gram kilo kilogram lb pound ton tonne ounce oz")
_LENGTHS = _set("km m cm mm kilometer kilometre meter metre mile feet foot ft yard yd inch")
_WEIGHING = _set("weigh weighs weight mass")
_TRAVELLING = _set("far distance cover covered go travel travelled traveled")
_TIMES = _set("second minute hour day week month year")
_INCOME = _set("earn make get save sell raise collect revenue")
_OUTLAY = _set("spend pay cost buy owe")
_DISPOSAL = _set("sell stolen stole gave give ate eat eaten used threw thrown dropped donated")
_IRREGULAR = {
    **{"people": "person", "children": "child", "shelves": "shelf", "loaves": "loaf"},
    **{"laid": "lay", "sold": "sell", "bought": "buy", "made": "make", "built": "build"},
    **{"spent": "spend", "paid": "pay", "ran": "run", "drove": "drive", "flew": "fly"},
}

_QUANTITY = re.compile(rf"(?P<sign>[$€£]?)(?P<number>{NUMBER})(?P<after>(?: ?[a-z]++){{0,3}})")
_QUESTION = re.compile(
    r"\b(?:how (?:many|much|far)|what(?:'?s| is| was| would| will| do| does)?(?= )"
    r"|(?:(?<=[,.:;?] )|^)(?:(?:find|calculate|work out) )?(?:the )?total)\b[a-z' ]*?"
    r"(?=$|[,.:;?]| if | when | ?[$€£0-9])"
)
_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_NOT_PLAIN = re.compile(
    r"[^a-z0-9 $€£.,:;?!'/@×-]|(?<![a-z0-9])-[$€£]?[0-9]|(?<![0-9.])0[0-9]|[0-9](?:k|st|nd|rd|th)\b"
)
_CLAUSE = re.compile(r"[,;:?!]|\.(?![0-9])|\band\b| - ")


def _stem(word: str) -> str:
    return singular(_IRREGULAR.get(word, word))


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in re.findall("[a-z]+", text)}


@dataclass(frozen=True)
class _Quantity:
    sign: str
    number: str
    things: frozenset[str]
    """The stems of the words that say what it counts."""
    before: str
    after: str


def _quantities(facts: str) -> list[_Quantity]:
    found = list(_QUANTITY.finditer(facts))
    quantities = []
    for position, each in enumerate(found):
        things = set()
        for word in each["after"].split():
            if word in _GRAMMAR and word != "m":
                break
            things.add(_stem(word))
        start = found[position - 1].end("number") if position else 0
        end = found[position + 1].start() if each is not found[-1] else len(facts)
        before, after = facts[start : each.start()], facts[each.end("number") : end]
        quantities.append(_Quantity(each["sign"], each["number"], frozenset(things), before, after))
    return quantities


def _is_rate(rate: _Quantity, count: _Quantity) -> bool:
    """Whether the story gives ``rate`` for each of the things that ``count`` counts."""
    if count.sign or not count.things or count.things & rate.things:
        return False
    lead, tail = _CLAUSE.split(rate.before)[-1], _CLAUSE.split(rate.after)[0]
    if per := re.match(r"(?: ?[a-z]++){0,3}?(?: (?:per|an?|each|every) | ?/ ?)([a-z]+)", tail):
        if _stem(per[1]) in count.things:
            return True
        if per[1] not in _GRAMMAR:
            return False
    if re.fullmatch(r"(?: ?[a-z]++){0,4}? (?:each|apiece)(?: of them| one)? ?", tail):
        return True
    # Ten shirts dry in the time that one does, so a time has to be given for "each".
    article = "each|every" if rate.things & _TIMES else "each|every|an?"
    each = re.search(rf"\b(?:{article}) ((?:[a-z]+ ){{1,2}})(?:[a-z]+ ){{0,2}}$", lead)
    if each and _stems(each[1]) & count.things and "of" not in each[1].split():
        return True
    if count.after != rate.before:
        return False
    if re.search(r"\beach of (?:the|my|our) $", count.before):
        return len(rate.before.split()) <= 3
    if re.search(r"\beach (?:one |of which |of them )?(?:[a-z]+ ){0,2}$", lead):
        return len(set(lead.split("each")[-1].split()) - _GRAMMAR - {"one", "which"}) <= 1
    return bool(re.fullmatch(r" [a-z]+s of ", rate.before)) and not rate.sign


def _asks_for(question: str, rate: _Quantity, count: _Quantity, facts: str) -> bool:
    """Whether the question is after the total of what the rate measures."""
    words = re.findall("[a-z]+", question)
    if {"each", "every", "per", "apiece", "a", "an"} & set(words):
        return False
    known = _GRAMMAR | _OUTCOMES | _set("how many much what whats find calculate work out number")
    if rate.sign or (rate.things & _CURRENCIES and not _WEIGHING & set(words)):
        known |= _MONEY | _CURRENCIES
    if rate.things & _MASSES:
        known |= _WEIGHING
    if rate.things & _LENGTHS:
        known |= _TRAVELLING
    if named := re.match(r"how many ([a-z]+)", question):
        if named[1] not in known and _stem(named[1]) not in rate.things:
            return False
    elif not set(words) & (_MONEY | _WEIGHING | _TRAVELLING | {"much", "total"}):
        return False
    totalled = re.search(r"(?:total|much) (?:number of )?([a-z]+)", question)
    if totalled and _stem(totalled[1]) in count.things:
        return False
    told = {stem.removesuffix("ed") for stem in _stems(facts)}
    if _stems(facts) & _DISPOSAL and {"have", "has", "got"} & set(words):
        return False
    for one, other in ((_INCOME, _OUTLAY), (_OUTLAY, _INCOME)):
        if told & one and not told & other and _stems(question) & other:
            return False
    return all(word in known or _stem(word).removesuffix("ed") in told for word in words)


def _total(text: str, preamble: str) -> ToolCall | None:
    asked = _QUESTION.search(text)
    facts = f"{text[: asked.start()]},{text[asked.end() :]}" if asked else text
    quantities = _quantities(facts)
    if len(quantities) != 2 or set(re.findall("[a-z]+", f"{text} {preamble}")) & _TWISTS:
        return None
    if _stems(preamble) & (quantities[0].things | quantities[1].things):
        return None
    # A clause with no number in it could change the story in any way.
    for clause in _CLAUSE.split(facts):
        if not re.search("[0-9]", clause) and set(clause.split()) - _GRAMMAR:
            return None
    rates = [pair for pair in (quantities, quantities[::-1]) if _is_rate(*pair)]
    if len(rates) != 1:
        return None
    rate, count = rates[0]
    if asked:
        # "What do 12 tickets cost?" finishes its question after the number.
        ending = _CLAUSE.split(text[asked.end() :])[0].split()
        question = " ".join([asked[0], *(set(ending) & (_MONEY | _WEIGHING))])
        if not _asks_for(question, rate, count, facts):
            return None
    elif not re.fullmatch(r"[0-9]+(?: [a-z]+){1,2} (?:at|@) \S+(?: [a-z]+){1,3}", text):
        return None
    call = calculate(" × ".join(each.number for each in quantities))
    if not call or not rate.sign:
        return call
    amount = f"{call.answer}0" if re.search(r"\.[0-9]$", call.answer) else call.answer
    shown = " × ".join(each.sign + each.number for each in quantities)
    return replace(call, answer=amount, sentence=f"{shown} = {rate.sign}{amount}")


_UNITS = {
    "millimeters": "mm|millimet(?:er|re)s?",
    "centimeters": "cm|centimet(?:er|re)s?",
    "kilometers": "km|kilomet(?:er|re)s?",
    "miles": "miles?",
    "meters": "m|met(?:er|re)s?",
    "inches": "inch(?:es)?",
    "feet": "ft|feet|foot",
    "yards": "yds?|yards?",
}
_UNIT = rf"(?:{'|'.join(_UNITS.values())})\b"
_SIDE = rf"({NUMBER})(?:[ -]?{_UNIT})?"
_SIDES = re.compile(
    rf"{_SIDE}(?: ?(?:by|x|×) ?| (?:long|wide),? (?:and|by) |,? and (?:a )?(?:width|length)"
    rf"(?: of| is)? ){_SIDE}"
)
_AREA_WORDS = _GRAMMAR | _set(
    "what whats how many much area square find calculate work out measures measuring long wide "
    "length width sides which rectangular land floor piece"
)
_SURFACES = _set(
    "rectangle field plot room garden lawn wall yard lot warehouse hall park farm sheet carpet "
    "roof paddock"
)


def _area(text: str) -> ToolCall | None:
    if not re.search(r"\barea\b|how many square", text) or not (sides := _SIDES.search(text)):
        return None
    rest = re.sub(rf"square {_UNIT}", "", text.replace(sides[0], " ", 1))
    subjects = set(re.findall(r"\w+", rest)) - _AREA_WORDS
    if len(subjects) > 1 or not subjects <= _SURFACES:
        return None
    named = re.findall("[a-z]+", " ".join([sides[0], *re.findall(rf"square {_UNIT}", text)]))
    units = [unit for unit, forms in _UNITS.items() if any(re.fullmatch(forms, n) for n in named)]
    if len(units) > 1 or not (call := calculate(f"{sides[1]} × {sides[2]}")):
        return None
    lead = f"The area in square {units[0]}" if units else "The area"
    return replace(call, sentence=equation(f"{lead} is {sides[1]} × {sides[2]}", call.answer))


def answer(request: Request) -> ToolCall | None:
    text = in_digits(request.text)
    if len(_FIGURE.findall(text)) == 3:
        # "One pallet weighs ..." gives a rate; it is not a third number.
        text = re.sub(r"(?<![0-9.$€£])1(?= [a-z])", "a", text.replace("each 1 ", "each "))
    if len(_FIGURE.findall(text)) != 2 or _NOT_PLAIN.search(text):
        return None
    return None if request.afterword else _area(text) or _total(text, request.preamble.lower())
