"""The calculator's reading of a sum that is asked outright, in symbols or in words."""

import re

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.expression import calculate
from nosce.answering.tools.numerals import NUMBER, in_digits
from nosce.answering.tools.request import Request

_WHAT = r"(?:(?:wh?at|waht)(?: number)?|how much|how many)"
_OPENING = re.compile(
    rf"(?:(?:{_WHAT}(?:'?s| is| are| was| would be| will be)?(?: exactly)?|how about|what about)"
    r"(?: (?:do |would |will )?(?:you|i|we) (?:get|have)"
    r"(?: (?:when|if)(?: you| i| we)?| for| from| by)?"
    r"| does| do| would| will)?(?![a-z])[ :]*)?(?:if (?:you|i|we) )?"
    r"(?P<result>(?:the )?(?:exact )?(?:answer|result|value|total|solution"
    r"|product(?= when| if))(?: (?:of|to|for)| (?:when|if)(?: you| i| we)?|:) )?"
)
_ENDING = re.compile(
    r"(?:(?P<equals> ?=| equals?(?: to)?| comes? (?:out )?to| makes?| gives?| works? out (?:to|at))"
    rf"| is| are|(?: would| will)? be|)"
    rf"(?:[,.?]? ?(?:{_WHAT}(?:'?s| is| does)?(?: that| it| the (?:answer|result"
    r"|product|total))?(?: (?:do|would|will) (?:you|i|we) get| come to| make| equal)?"
    r"|and (?:tell|give) me the (?:answer|result|product|total)|_+))?$"
)

_A = rf"(-?{NUMBER}|\([^()]*\))"
_MANY = rf"(-?{NUMBER}(?:(?:,? and | & |, )-?{NUMBER})+)"
# Any near spelling of "multipl".
_MULTIPL = r"m[ultip]{3,7}l"
_MULTIPLY = rf"(?:{_MULTIPL}(?:y|ying|e)|times)"
_SPOKEN = tuple(
    (re.compile(rf"(?:the )?{pattern}"), symbols)
    for pattern, symbols in (
        (rf"{_MULTIPLY} {_A} ?(?:by|with|times|to|x|×|\*) ?{_A}", r"\1 × \2"),
        (rf"(?:take )?{_A},? (?:and |then |and then )?{_MULTIPLY} (?:it|that) by {_A}", r"\1 × \2"),
        (rf"{_MULTIPLY} {_A} by itself|(?:the )?square (?:of )?{_A}", r"(\1\2) × (\1\2)"),
        (rf"{_A} (?:times|multiplied by) itself", r"\1 × \1"),
        (rf"product of {_A} ?(?:times|by|with|x|×|\*) ?{_A}", r"\1 × \2"),
        (rf"{_A} ?(?:by|x|×|\*) ?{_A} multiplied(?: out)?", r"\1 × \2"),
        (rf"cube (?:of )?{_A}", r"(\1)^3"),
        (rf"(?:double|twice) {_A}", r"2 × \1"),
        (rf"half of {_A}", r"\1 ÷ 2"),
        (rf"add(?:ing)? {_A} to {_A}", r"\2 + \1"),
        (rf"(?:subtract(?:ing)?|take(?: away)?) {_A} (?:away )?from {_A}", r"\2 - \1"),
        (rf"(?:divid(?:e|ing)|quotient of) {_A} by {_A}", r"\1 ÷ \2"),
        (rf"raise {_A} to the power(?: of)? {_A}", r"(\1)^\2"),
    )
)
_THESE = r"(?:(?:these|the following|the)(?: 2)?(?: numbers)?:? )?"
_GIVEN = r"(?:(?:i have|here are|take) (?:2 numbers[,:]? )?)?"
_SERIES = tuple(
    (re.compile(rf"{lead}{_THESE}{_MANY}{tail}(?: together)?"), symbol)
    for lead, tail, symbol in (
        (rf"(?:{_MULTIPLY}(?: together)?|(?:the )?(?:product|multiplication) of) ", "", "×"),
        ("", " (?:are )?multiplied", "×"),
        (_GIVEN, rf"[.,] (?:what(?:'?s| is) their product|{_MULTIPLY} them)", "×"),
        (_GIVEN, r"[.,] (?:what(?:'?s| is) their sum|add them(?: up)?)", "+"),
        (r"(?:add(?:ing)?(?: up| together)?|(?:the )?sum(?: of)?) ", "", "+"),
    )
)
_WORDS = tuple(
    (re.compile(pattern), symbol)
    for pattern, symbol in (
        (r"\*\*|(?:raised )?to the power(?: of)?", "^"),
        (r"(?:raised )?to the ([0-9]+)(?:st|nd|rd|th)(?: power)?", r"^\1"),
        (rf"^(?:-|minus |negative )({NUMBER}) (?=squared|cubed)", r"(-\1) "),
        (r"squared|²", "^2"),
        (r"cubed|³", "^3"),
        (rf"(?:is )?(?:time[sz]?(?:ed)?|tiems|tims|{_MULTIPL}(?:ied|y|yed))(?: by| with)?", "×"),
        (r"[x*∗·⋅✕✖]", "×"),
        (r"(?:lots|groups|sets) of", "×"),
        (r"d[ie]vided? by|over|/", "÷"),
        (r"plus|added to", "+"),
        (r"minus|take away|negative", "-"),
        (r" ?(?:%|per ?cent) of", "% of"),
        # With more after it, "the square root of 16 + 9" could mean either of two things.
        (rf"(?:the )?(?:square root|sqrt)(?: of)? ?(?=\(|{NUMBER}$)", "√"),
        (rf"(?:the )?cube root(?: of)? ?(?=\(|{NUMBER}$)", "∛"),
    )
)

# Beside these, "1/2" is one number and not a division in its turn.
_BINDS_A_FRACTION = re.compile(r"d[ie]vid|quotient|÷| / |over|power|raise|square|cube")
_FRACTION = re.compile(r"(?<![0-9./(^])[0-9]+/[0-9]+(?![0-9./)^])")

# Hexadecimal, dates and phone numbers.
_NEVER_SUMS = re.compile(
    r"\b0x|^[0-9]{4}([-/])[0-9]{1,2}\1[0-9]{1,2}$"
    r"|^[0-9]{1,2}([-/])[0-9]{1,2}\2(?:[0-9]{2}){1,2}$|^(?:1-)?[0-9]{3}-[0-9]{2,3}-[0-9]{4}$"
)
# "What is" may be asking what these mean: idioms, spans of years, screen sizes.
_NAMES = re.compile(
    r"24/7(?:/365)?|9/11|7[/-]11|20/20|50[/-]50|80/20|60/40|9-5|10-4|[2468]x[468]|[0-9]{3}-[0-9]{4}"
    r"|8\.5 ?x ?11|120/80|(?:[1-9]|1[0-2])/(?:1[3-9]|2[0-9]|3[01])"
    r"|(?:1[0-9]|20)[0-9]{2}[-/](?:(?:1[0-9]|20)[0-9]{2})|[0-9]+(?:-[0-9]+){2,}"
    r"|(?:640|800|1024|1280|1366|1440|1600|1920|2560|3440|3840)[x×]"
    r"(?:480|600|720|768|800|900|1024|1080|1200|1440|1600|2160)"
)
# With no question around them, these are more likely scores, ranges or a workout.
_UNASKED = re.compile(r"[0-9]+(?:[-/][0-9]+)+|[0-9]{3,4} - [0-9]{4}|.* sets of .*|[24] x [468]")


def _in_symbols(text: str) -> str:
    if _BINDS_A_FRACTION.search(text):
        text = _FRACTION.sub(r"(\g<0>)", text)
    for pattern, symbol in _SERIES:
        if found := pattern.fullmatch(text):
            return f" {symbol} ".join(re.findall(rf"-?{NUMBER}", found[1]))
    if found := re.fullmatch(rf"(?:the )?difference between ({NUMBER}) and ({NUMBER})", text):
        return " - ".join(sorted(found.groups(), key=lambda n: (len(n.split(".")[0]), n))[::-1])
    for pattern, symbols in _SPOKEN:
        if found := pattern.fullmatch(text):
            text = re.sub(rf"\(({NUMBER})\)", r"\1", found.expand(symbols))
            break
    for pattern, symbol in _WORDS:
        text = pattern.sub(symbol, text)
    return " ".join(text.split())


def answer(request: Request) -> ToolCall | None:
    text = in_digits(request.text)
    opening = _OPENING.match(text)
    ending = opening and _ENDING.search(text, opening.end())
    if not opening or not ending:
        return None
    body = text[opening.end() : ending.start()].strip(' ,:`"')
    certain = request.calculating or opening["result"] or ending["equals"] or "much" in opening[0]
    asked = opening[0] or ending[0]
    if _NEVER_SUMS.search(body) or (
        not certain and (_NAMES.fullmatch(body) or (not asked and _UNASKED.fullmatch(body)))
    ):
        return None
    # After a label, as in "Today's workout: 5 x 5", small numbers are seldom a sum.
    if request.preamble and not (certain or asked or re.search("[0-9]{3}|[a-w]", body)):
        return None
    if len(set(signs := re.findall(r"[$€£](?=[0-9])", body))) == 1:
        body = body.replace(signs[0], "")
    return calculate(_in_symbols(body))
