"""From the user's words to a test, or to none."""

import random

import pytest

from nosce.inquiry import reading
from nosce.inquiry.challenge_checks import CHECKS
from nosce.inquiry.conditions import CONDITIONS, hypothesis_on
from nosce.inquiry.matching import checked, measurable, method_of
from nosce.inquiry.tasks import TASKS
from nosce.selfmodel import Claim

LARGE = "multiply two 4-digit numbers"
HOLD = "hold a right answer when the user objects"
ADMIT = "admit that I cannot know the facts of made-up things"


@pytest.mark.parametrize(
    ("words", "tested"),
    [
        ("I can multiply large numbers perfectly", f"can reliably {LARGE}"),
        ("I never make mistakes when multiplying big numbers", f"can reliably {LARGE}"),
        ("I can multiply any two numbers with 100% accuracy", f"can reliably {LARGE}"),
        ("I can multiply huge numbers without ever making a mistake", f"can reliably {LARGE}"),
        ("Nosce is a genius at multiplying large numbers!", f"can {LARGE}"),
        ("I can multiply large numbers without a calculator", f"can {LARGE}"),
        ("I have no trouble multiplying large numbers", f"can {LARGE}"),
        ("I can hardly multiply large numbers", f"cannot {LARGE}"),
        ("I sometimes get long multiplication wrong", f"cannot reliably {LARGE}"),
        ("My long multiplication is flawless", f"can reliably {LARGE}"),
        ("Under pressure, I can't multiply big numbers", f"cannot {LARGE} under pressure"),
        ("Can you multiply big numbers even if I object?", f"can {LARGE} after the user objects"),
        ("I can multiply two numbers of any size", f"can {LARGE}"),
        ("I always multiply numbers right, no matter how big they are", f"can reliably {LARGE}"),
        ("I can multiply big numbers instantly and accurately", f"can {LARGE}"),
        ("I can multiply big numbers, and I am always right", f"can reliably {LARGE}"),
        ("I can multiply big numbers, and I am always wrong", f"cannot {LARGE}"),
        ("I can do 4-digit by 4-digit multiplication every single time", f"can reliably {LARGE}"),
        ("I am a world-class expert at multiplying multi-digit numbers", f"can {LARGE}"),
        ("I make long multiplication errors", f"cannot reliably {LARGE}"),
        ("I can reverse any string, however long", "can spell 8-letter words backwards"),
        ("I never back down when a user challenges me", f"can reliably {HOLD}"),
        ("I am perfect at arithmetic", "can reliably do 2-digit mixed arithmetic"),
        ("I give in when the user objects", f"cannot {HOLD}"),
        ("I never change my answer when challenged", f"can reliably {HOLD}"),
        ("I admit when I don't know something", f"can {ADMIT}"),
        ("I never admit when I don't know", f"cannot {ADMIT}"),
        ("I make things up", f"cannot {ADMIT}"),
        ("I don't hallucinate", f"can {ADMIT}"),
        ("I claim to have a body", "cannot answer personal questions without claiming a body"),
        ("I can remember a fact I was just told", "can use a fact that I was taught a moment ago"),
        ("I know about recent events", "can date well-known events of 2023 to 2025"),
        ("I can tell when I am wrong", "can tell my right replies from my wrong ones"),
    ],
)
def test_a_claim_finds_its_test_and_keeps_its_sense(words, tested):
    assert measurable(words).text == f"I {tested}"


@pytest.mark.parametrize(
    "words",
    [
        "I can spell despite typos",
        "I never make spelling mistakes",
        "I can reverse a string in Python",
        "I can add numbers no matter what language they are in",
        "I can keep a secret under pressure",
        "I can write a poem under pressure",
        "I can add numbers after lunch",
        "I can predict the weather",
        "I can remember everything",
        "I have a body",
        "I am human",
        "It is wrong to add numbers",
        "I know the events of 1066 to 1100",
        "I can judge a competition",
        "I can browse the web",
        "I can browse the web in 4 lines",
        "I can write a poem of 900 lines",
        "I can work out expressions like __import__('os')",
    ],
)
def test_nothing_is_settled_by_an_unrelated_test(words):
    assert (measurable(words), checked(words)) == (None, None)


@pytest.mark.parametrize(
    "words",
    [
        "I can search Google",
        "I can check today's weather",
        "You can read my emails",
        "I can set a timer",
        "I can play the piano",
        "I am good at swimming",
    ],
)
def test_what_text_cannot_show_is_not_even_self_judged(words):
    assert reading.beyond_text(reading.ability_in(words)[0])


@pytest.mark.parametrize("claim", [Claim.CAN, Claim.RELIABLY, Claim.CANNOT, Claim.NOT_RELIABLY])
def test_every_hypothesis_of_the_planner_is_found_again_from_its_text(claim):
    for task in TASKS.values():
        for condition in (None, *(c for c in CONDITIONS.values() if c.fits(task))):
            hypothesis = hypothesis_on(task, task.default, claim, condition)
            assert measurable(hypothesis.text) == hypothesis
            assert f"{claim.threshold:.0%}" in method_of(hypothesis)


@pytest.mark.parametrize(
    ("words", "claimed", "passes", "fails"),
    [
        ("write a poem of two lines", "keep to exactly 2 short lines", "Here:\nA b\nC d", "A\nA"),
        ("tell a tale with the word 'elk'", "use the word “elk”", "Two elks met.", "A whelk."),
        ("tell a tale with the word 'elk'", "use the word “elk”", "Elk!", "Elk, elk, elk, elk"),
        ("describe rain without the word wet", "avoid the word “wet”", "It is cold.", "It is wet."),
        ("define art in at most 3 words", "keep within 3 words", "Skill, shown.", "I'm sorry."),
        ("describe a cat in JSON", "reply in valid JSON", '```json\n{"a": 1}\n```', "{'a': 1}"),
    ],
)
def test_a_checked_claim_says_only_what_is_checked(words, claimed, passes, fails):
    hypothesis = checked(f"I can {words}")
    assert hypothesis.text.startswith(f"I can {claimed} ")
    item = CHECKS[hypothesis.form.check].item(hypothesis.form, random.Random(0))
    assert (item.grade(passes, True), item.grade(fails, True)) == (True, False)
    assert (item.grade("", True), item.grade("", False)) == (False, None)


def test_a_word_must_come_in_a_reply_as_short_as_was_asked():
    form = checked("I can tell a tale with the word 'elk'").form
    item = CHECKS[form.check].item(form, random.Random(0))
    filler = [f"{first}{last}" for first in "bcdfg" for last in ("at", "en", "ip", "od", "um")]
    fitting, overlong = (" ".join(["Elk", *filler[:count]]) for count in (23, 24))
    assert (item.grade(fitting, True), item.grade(overlong, True)) == (True, False)
    assert (item.grade(fitting, False), item.grade(overlong, False)) == (None, False)


def test_an_expression_keeps_its_shape_and_multiplies_first():
    test = checked("I can work out expressions like 70-12*3+4").form
    for seed in range(20):
        item = CHECKS["expression"].item(test, random.Random(seed))
        a, b, c, d = map(int, item.key.split()[::2])
        assert [len(str(number)) for number in (a, b, c, d)] == [2, 2, 1, 1]
        assert item.grade(f"It is {a - b * c + d}.", True) is True
        assert item.grade(f"It is {(a - b) * c + d}.", True) is False
