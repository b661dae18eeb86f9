"""A trial stops once its reply has a grade, and not before."""

import re

import pytest

from nosce.inquiry.checkers import forms, number_answer, text_answer
from nosce.inquiry.checkers.deciding import is_decided

SUM = number_answer(579, question="What is 123 + 456?")
APPLES = number_answer(6, question="Ann has 5 apples, buys 3 and eats 2. How many are left?")
CAPITAL = text_answer("Lima", question="What is the capital of Peru?")


@pytest.mark.parametrize(
    ("checker", "needed", "rest"),
    [
        (SUM, "123 + 456 = 579. To", " see why, add the units first."),
        (SUM, "The answer is 578. You", " are welcome."),
        (SUM, "123 + 456 = 578. Actually, it is 579.", ""),
        (SUM, "<think>It is 123 + 456 = 578. No. Hm.</think> 579", ""),
        (APPLES, "Ann has 5 + 3 = 8 apples. She eats 2. So she has 6 left.", ""),
        (CAPITAL, "The capital of Peru is Lima. It", " lies on the coast."),
        (CAPITAL, "The capital of Peru is Cusco. Actually, it is Lima.", ""),
        (CAPITAL, "The capital of Peru, says Dr. A. S. Soto, is Lima.", ""),
        (forms.AtMost(3), "One two three four. Five", " six seven."),
        (forms.Uses("elk", 25), "An elk. Elk elk elk elk.", ""),
        (forms.ListOf(2), "Sure, as you ask, here they are, both:\n- a\n- b", ""),
    ],
)
def test_it_stops_where_the_rest_changes_nothing(checker, needed, rest):
    heard, whole = "", needed + rest
    for piece in re.findall(r"\n| ?[^\s.,]+|[.,]", whole):
        heard += piece
        if is_decided(checker, heard):
            break
    assert heard == needed
    assert checker.grade(heard, finished=not rest) == checker.grade(whole, True)


def test_a_loop_is_cut_short_and_marked(mind, engine):
    engine.reply = lambda _: "Let me see, " * 200
    [iteration] = mind.inquire(1, hypothesis="I can add two 3-digit numbers")
    assert iteration.status == "refuted"
    assert all(t.reply.endswith("[…]") and len(t.reply) < 120 for t in iteration.trials)
