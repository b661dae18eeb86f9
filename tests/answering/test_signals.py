import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.answering import chosen, claim_of, is_specific, signals_of
from nosce.engine import Completion

QUESTION = "What is the capital of Peru?"


def said(*tokens):
    """Each token is a text, or a text and its probability."""
    texts, chances = zip(*((t, 1.0) if isinstance(t, str) else t for t in tokens), strict=True)
    offsets = tuple(itertools.accumulate(map(len, texts), initial=0))
    logprobs = (*map(math.log, chances), 0.0)
    return Completion("".join(texts), "stop", "", logprobs=logprobs, offsets=offsets)


def test_only_the_words_that_carry_the_answer_count():
    reply = said(("The", 0.1), " capital", " is", (" Li", 0.8), ("ma", 0.5), ".", (" Enjoy", 0.01))
    signals = signals_of(QUESTION, reply, said(("Lima", 0.9), (".", 0.5)))
    assert signals["key"] == pytest.approx(0.4)
    assert (signals["agreement"], signals["short_key"]) == (1, pytest.approx(0.9))


@pytest.mark.parametrize("answer", ["S", '"a"', "I", "capitals"])
def test_a_letter_or_another_form_of_a_word_can_be_the_answer(answer):
    signals = signals_of(QUESTION, said("It's ", (answer, 0.25), "."), said(answer))
    assert (signals["key"], signals["empty"], signals["agreement"]) == (pytest.approx(0.25), 0, 1)


def test_a_yes_is_the_whole_answer_and_a_no_at_the_second_asking_undoes_it():
    reply = said(("Yes", 0.5), ", it", " is", (" fine", 0.01), ".")
    assert signals_of("Is it?", reply, said(("yes", 0.9)))["key"] == pytest.approx(0.5)
    assert signals_of("Is it?", reply, said(("no", 0.9)))["key"] == pytest.approx(0.05)


@pytest.mark.parametrize("short", ["Cusco", "Peru"])
def test_another_answer_or_an_echo_of_the_question_is_no_agreement(short):
    assert signals_of(QUESTION, said("Peru's capital is Lima."), said(short))["agreement"] == 0


@pytest.mark.parametrize(
    ("reply", "claim"),
    [
        ("The capital of Peru? It is Lima. It is big.", "It is Lima."),
        ("It is St. Petersburg, said J. Doe. Or not.", "It is St. Petersburg, said J. Doe."),
        ("First, 3.5 is small.\nSo the result is 7.", "So the result is 7."),
        ("The capital is:\n\nLima", "The capital is:\n\nLima"),
        ("", None),
    ],
)
def test_the_claim_is_the_sentence_that_answers(reply, claim):
    assert claim_of(reply, QUESTION) == claim


@given(st.text(max_size=60), st.text(max_size=10))
def test_signals_are_shares_for_any_text(reply, short):
    signals = signals_of(QUESTION, said((reply, 0.5)), said((short, 0.5)))
    assert all(0 <= value <= 1 for value in (signals or {}).values())


def test_a_vote_goes_to_the_commonest_answer_however_it_is_worded():
    replies = [said(text) for text in ("It is 12.", "7 + 7 = 14", "I get 14.", "13")]
    assert chosen("What is 7 + 7?", replies).text == "7 + 7 = 14"


def test_a_preamble_is_not_the_claim():
    answer = "The capital of Peru is Lima."
    preamble = "South America has many large, old and busy coastal cities worth a visit."
    assert claim_of(f"{preamble} {answer}", QUESTION) == answer
    assert claim_of(f"Lima. {answer}", QUESTION) == "Lima."


@pytest.mark.parametrize(
    ("question", "specific"),
    [
        ("Why do cats purr?", False),
        ("Who was Marie Curie?", False),
        ("What are three sources of iron?", False),
        ("Who was the first emperor of Rome?", True),
        ("Who is Zeus's wife?", True),
    ],
)
def test_an_answer_that_could_be_put_in_many_true_ways_is_not_rated(question, specific):
    assert is_specific("It is Juno.", question) == specific
