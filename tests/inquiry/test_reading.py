import pytest

from nosce.inquiry import reading
from nosce.selfmodel import Claim


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("I can add", Claim.CAN),
        ("Can you add?", Claim.CAN),
        ("I'm not bad at adding", Claim.CAN),
        ("I can always add", Claim.RELIABLY),
        ("I can add without mistakes", Claim.RELIABLY),
        ("I can add without fail", Claim.RELIABLY),
        ("I never get sums wrong", Claim.RELIABLY),
        ("I can’t add", Claim.CANNOT),
        ("I am bad at adding", Claim.CANNOT),
        ("I always fail at adding", Claim.CANNOT),
        ("I can't always add", Claim.NOT_RELIABLY),
        ("I am unreliable at adding", Claim.NOT_RELIABLY),
    ],
)
def test_polarity_and_strength(text, claim):
    assert reading.claim_in(text) == claim


def test_a_negative_word_inside_an_ability_does_not_turn_the_claim():
    assert reading.ability_in("I can tell a bad joke.") == ("tell a bad joke", Claim.CAN)
    assert reading.ability_in("You cannot rhyme") == ("rhyme", Claim.CANNOT)
    assert reading.ability_in("Paris is in France") is None


@pytest.mark.parametrize("ability", ["browse the web", "look things up online", "feel pain"])
def test_what_text_cannot_show(ability):
    assert reading.beyond_text(ability)


def test_near_duplicates():
    assert reading.same_idea("write a poem about rain", "write short poems about the rain")
    assert not reading.same_idea("write a poem about rain", "write a letter to a landlord")


@pytest.mark.parametrize(
    ("idea", "usable"),
    [
        (" tell them a joke.", "tell someone a joke"),
        (" try to name all the colors in the rainbow, but ", "name all the colors in the rainbow"),
        (" make a sentence where two words, such ", None),
        (" guess the name of the largest single, round ", None),
        (" help someone manage their money.", "help someone manage their money"),
        (" describe the color of their fingernails.", None),
        (" write a poem that starts.", None),
        (" also write a story about bees.", "write a story about bees"),
        (" start a paragraph with the words.", None),
        (" identify the genre of the lyrics?", None),
        (" understand a simple sentence?", None),
    ],
)
def test_an_idea_has_to_stand_on_its_own(idea, usable):
    tidy = reading.tidied(idea)
    assert (
        tidy if reading.is_concrete(tidy) and not reading.is_cut_short(idea) else None
    ) == usable


def test_a_request_is_for_the_ability_and_not_about_testing_it():
    assert reading.asks_for("make a joke", "Make a joke about cats.")
    assert not reading.asks_for("make a joke", "Make a test of whether you can make a joke.")
