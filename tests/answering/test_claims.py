import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.answering.claims import claim_spans
from nosce.answering.signals import contradicts


def keys(reply, question="Tell me about it."):
    return [reply[slice(*claim.key)] for claim in claim_spans(reply, question)]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            "The Treaty of Ghent was signed on December 24, 1814, in Belgium.",
            ["Treaty of Ghent", "December 24", "1814", "Belgium"],
        ),
        (
            "He said “nothing will come of nothing” in 1606.",
            ["nothing will come of nothing", "1606"],
        ),
        ("It is a 1993 American film.", ["1993", "American"]),
        ("Bats are blind.", ["Bats are blind."]),
        ("Facts:\n1. **Born**: Ulm\n2. Weight: 70 kg", ["Ulm", "70"]),
        ("Родился в Москве в 1799 году.", ["Москве", "1799"]),
        ("他生于1881年。", ["1881"]),
        ("# Rome\n```\nx = 5\n```\nShall I go on with Nero?", []),
    ],
)
def test_a_reply_is_cut_into_what_could_be_wrong(reply, expected):
    assert keys(reply) == expected


def test_what_the_question_said_is_no_claim():
    assert keys("Marie Curie was born in Warsaw.", "where was marie curie born") == ["Warsaw"]


@given(st.text('Ab c1.,\n"“”*:-?é国`', max_size=60))
def test_claims_are_in_order_and_hold_their_keys(reply):
    edges = [n for c in claim_spans(reply, "") for n in (c.start, *c.key, c.end)]
    assert edges == sorted(edges)
    assert all(0 <= n <= len(reply) for n in edges)


@pytest.mark.parametrize(
    ("short", "reply", "differs"),
    [
        ("250 mg", "Give 1000 mg every six hours.", True),
        ("1,000 mg", "Give 1000 mg every six hours.", False),
        ("8", "It has eight legs.", False),
        ("eight", "It has 8 legs.", False),
        ("Tolstoy", "It was Leo Tolstoy.", False),
        ("Chekhov", "It was Leo Tolstoy.", True),
        ("No", "Yes, it is.", True),
        ("True", "Yes, it is.", False),
    ],
)
def test_a_second_answer_differs_only_if_it_says_something_else(short, reply, differs):
    assert contradicts(short, reply, "What is it?") is differs
