import operator
from datetime import date, timedelta
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosce.answering.tools import SKILLS, find_tool_call

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
PIECES = [
    *("what is", "how many", "times", "each", "of", "in", "and", "days", "after", "today", "May"),
    *("letters", "a", "one", "hundred", "thousand", "sort", "please", "I", "boxes", "per", "sqrt"),
    *("0", "1", "12", "2024", "3.5", "1,000", "٣", "²", "İ", "\n", *"+-*/^()%$,.:?!\"'x"),
]
OPENINGS = ["", "what is ", "sort ", "multiply ", "how many letters in ", "12 boxes of 3 "]


def combine(parts):
    (left, a), symbol, (right, b) = parts
    undefined = a is None or b is None or (symbol == "/" and not b)
    return f"({left} {symbol} {right})", None if undefined else OPERATIONS[symbol](a, b)


numbers = st.decimals(-9999, 9999, places=2).map(lambda value: (f"{value:f}", Fraction(value)))
expressions = st.recursive(
    numbers,
    lambda inner: st.tuples(inner, st.sampled_from(list(OPERATIONS)), inner).map(combine),
    max_leaves=8,
)


def agrees(call, value):
    if value is None:
        return call.answer == "undefined"
    if call.answer.startswith("≈"):
        return abs(Fraction(call.answer[1:]) - value) <= min(abs(value), 1) / 10**5
    return Fraction(call.answer) == value


@given(expressions, st.sampled_from(list(OPERATIONS)), expressions)
def test_results_equal_pythons(left, symbol, right):
    text, value = combine((left, symbol, right))
    assert agrees(find_tool_call(f"What is {text}?"), value)


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 999)), min_size=1, max_size=8))
def test_precedence_is_pythons(steps):
    text = "7" + "".join(f" {symbol} {number}" for symbol, number in steps)
    code = "F(7)" + "".join(f" {symbol} F({number})" for symbol, number in steps)
    assert agrees(find_tool_call(text), eval(code, {"F": Fraction}))


@given(st.integers(0, 10**30))
def test_whole_roots_are_exact(number):
    assert find_tool_call(f"square root of {number**2}").answer == str(number)
    assert find_tool_call(f"cube root of {number**3}").answer == str(number)


@given(st.dates(date(1800, 1, 1), date(2400, 1, 1)), st.integers(0, 50_000))
def test_a_span_is_the_days_that_were_added(start, days):
    end = find_tool_call(f"What date is {days} days after {start}?").answer
    assert find_tool_call(f"How many days between {start} and {end}?").answer == str(days)
    assert end.endswith(str((start + timedelta(days)).year))


@settings(max_examples=400)
@given(
    st.sampled_from(OPENINGS),
    st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES))),
)
def test_any_text_gets_a_whole_call_or_none(opening, text):
    if call := find_tool_call(opening + text):
        assert call.sentence.endswith(call.answer)
        assert call.needs
        assert all(skill in SKILLS and size >= 0 for skill, size in call.needs)


@pytest.mark.parametrize("opening", OPENINGS)
def test_repetition_does_not_make_a_pattern_backtrack_for_ever(opening):
    for piece in (*PIECES, "1, ", "1 and ", "one thousand ", "hi, ", "a b, "):
        run = piece if len(piece) == 1 or piece.endswith(" ") else f"{piece} "
        assert find_tool_call(f"{opening}{run * (900 // len(run))} ~") is None
