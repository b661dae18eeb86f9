import pytest

from nosce.selfmodel import Claim, Hypothesis, Tally
from nosce.selfmodel.wording import facet_of, statement_of, status_of


@pytest.mark.parametrize(
    ("claim", "tally", "facet", "statement"),
    [
        (Claim.CAN, Tally(8), "capability", "I can add: right on 8 of 8."),
        (
            Claim.CAN,
            Tally(0, 8),
            "limit",
            "I cannot add, though I supposed I could: right on 0 of 8.",
        ),
        (Claim.CANNOT, Tally(30, 70), "limit", "I usually fail to add: right on 30 of 100."),
        (
            Claim.CANNOT,
            Tally(8),
            "capability",
            "I can add, though I supposed I could not: right on 8 of 8.",
        ),
        (Claim.NOT_RELIABLY, Tally(60, 40), "limit", "I cannot reliably add: right on 60 of 100."),
        (
            Claim.RELIABLY,
            Tally(8, 0, 1),
            "capability",
            "I do not know yet whether I can reliably add: right on 8 of 8, with 1 more ungraded.",
        ),
    ],
)
def test_a_statement_says_what_the_evidence_shows(claim, tally, facet, statement):
    hypothesis = Hypothesis("add", claim, {"task": "addition"})
    assert statement_of(hypothesis, tally) == statement
    assert facet_of(hypothesis, status_of(hypothesis, tally)) == facet


def test_its_own_judgement_settles_nothing():
    hypothesis = Hypothesis("rhyme", Claim.CAN, {"prompts": ["Rhyme."]}, "self-judged")
    assert status_of(hypothesis, Tally(100)) == "open"
    assert "not proof" in statement_of(hypothesis, Tally(100))
