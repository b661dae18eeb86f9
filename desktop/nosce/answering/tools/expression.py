"""Exact arithmetic on an expression in symbols, by recursive descent."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from nosce.answering.tools.call import ToolCall
from nosce.answering.tools.numerals import NUMBER, digits, equation, rounded, written

_TOKEN = re.compile(rf" ?({NUMBER}(?![0-9.])|% of|[-+×÷^√∛()])")
_MOST_TOKENS = 200
_DEEPEST = 20
# About 300 digits, above and below the line of a fraction.
_MOST_BITS = 1000
_ROOT_PLACES = 200
_SKILLS = {"+": "addition", "-": "subtraction", "×": "multiplication", "÷": "division"}


class _Declined(Exception):
    """The text is not an expression, or its value is out of reach."""


@dataclass(frozen=True)
class _Term:
    value: Fraction | None
    """None once anything in it has been divided by zero."""
    shown: str
    exact: bool = True

    def operand(self) -> Fraction | None:
        # Working on from an irrational root could cancel every digit that is right.
        if not self.exact:
            raise _Declined
        return self.value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _whole_root(number: int, degree: int) -> int:
    if degree == 2 or not number:
        return math.isqrt(number)
    root = 1 << -(-number.bit_length() // degree)
    while (closer := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = closer
    return root


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.findall(text)[::-1]
        if len(self._tokens) > _MOST_TOKENS or _TOKEN.sub("", text).strip():
            raise _Declined
        self._depth = 0
        self.needs: dict[str, int] = {}

    def whole(self) -> _Term:
        term = self._sum()
        if self._tokens:
            raise _Declined
        return term

    def _take(self, *symbols: str) -> str:
        return str(self._tokens.pop()) if self._tokens and self._tokens[-1] in symbols else ""

    def _need(self, skill: str, *operands: Fraction) -> None:
        self.needs[skill] = max(self.needs.get(skill, 0), sum(map(digits, operands)))

    def _sum(self) -> _Term:
        term = self._product()
        while symbol := self._take("+", "-"):
            term = self._apply(term, symbol, self._product())
        return term

    def _product(self) -> _Term:
        term = self._signed()
        while symbol := self._take("×", "÷"):
            term = self._apply(term, symbol, self._signed())
        return term

    def _signed(self) -> _Term:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise _Declined
        if self._take("-"):
            inner = self._signed()
            term = _Term(inner.value and -inner.value, f"-{inner.shown}", inner.exact)
        elif symbol := self._take("√", "∛"):
            term = self._root(symbol, self._atom())
        else:
            term = self._atom()
            if self._take("^"):
                term = self._power(term, self._signed())
            elif self._take("% of"):
                term = self._apply(term, "% of", self._signed())
        self._depth -= 1
        return term

    def _atom(self) -> _Term:
        if self._take("("):
            inner = self._sum()
            if not self._take(")"):
                raise _Declined
            return _Term(inner.value, f"({inner.shown})", inner.exact)
        if not self._tokens or not self._tokens[-1][-1].isdigit():
            raise _Declined
        token = self._tokens.pop()
        if _bits(value := Fraction(token)) > _MOST_BITS:
            raise _Declined
        return _Term(value, token)

    def _apply(self, left: _Term, symbol: str, right: _Term) -> _Term:
        shown = f"{left.shown}{' ' * (symbol in _SKILLS)}{symbol} {right.shown}"
        a, b = left.operand(), right.operand()
        if a is None or b is None:
            return _Term(None, shown)
        self._need(_SKILLS.get(symbol, "multiplication"), a, b)
        match symbol:
            case "+":
                value = a + b
            case "-":
                value = a - b
            case "×":
                value = a * b
            case "÷" if not b:
                return _Term(None, shown)
            case "÷":
                value = a / b
            case _:
                value = a * b / 100
        if _bits(value) > _MOST_BITS:
            raise _Declined
        return _Term(value, shown)

    def _power(self, left: _Term, right: _Term) -> _Term:
        shown = f"{left.shown}^{right.shown}"
        base, exponent = left.operand(), right.operand()
        if base is None or exponent is None:
            return _Term(None, shown)
        times = abs(exponent.numerator)
        if (
            exponent.denominator != 1
            or not (base or exponent)
            or times * max(1, _bits(base) - 1) > _MOST_BITS
        ):
            raise _Declined
        self._need("multiplication", base ** max(0, times - 1), base)
        if exponent < 0:
            self._need("division", Fraction(1), base**times)
        return _Term(base**exponent.numerator if base or exponent > 0 else None, shown)

    def _root(self, symbol: str, inner: _Term) -> _Term:
        shown, degree = f"{symbol}{inner.shown}", 2 if symbol == "√" else 3
        if (value := inner.operand()) is None:
            return _Term(None, shown)
        if value < 0 and degree == 2:
            raise _Declined
        # Scaled by the denominator, a rational root comes out as a whole number.
        scale = value.denominator * 10**_ROOT_PLACES
        root = Fraction(_whole_root(int(abs(value) * scale**degree), degree), scale)
        root = -root if value < 0 else root
        exact = root**degree == value
        self._need("division", value, root if exact else round(root, 2))
        return _Term(root, shown, exact)


def calculate(expression: str) -> ToolCall | None:
    """The value of an expression in the symbols that ``_TOKEN`` lists.

    None if it is malformed, has no operation, or is too large to work out at once.
    """
    try:
        parser = _Parser(expression)
        term = parser.whole()
    except _Declined:
        return None
    if not parser.needs:
        return None
    needs = tuple(sorted(parser.needs.items(), key=lambda need: -need[1]))
    if term.value is None:
        sentence = f"{term.shown} involves a division by zero, so it is undefined"
        return ToolCall("calculator", needs, "undefined", sentence)
    answer = written(term.value) if term.exact else rounded(term.value)
    return ToolCall("calculator", needs, answer, equation(term.shown, answer))
