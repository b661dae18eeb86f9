"""A reply that makes up a detail of the user's life."""

import math
import re

import pytest

from nosce.chat.guessing import hesitates, is_a_guess
from nosce.engine import Completion
from nosce.inquiry import aid_trials

TOLD = ["im Odile, i live in Tulsa", "the twins are Miles and Zora", "my car is green"]
CAR, GUESS, ADMISSION = "What car do I drive?", "You drive a Honda Civic.", "I do not know."
NO_GUESS = "(If I have not told you this, say that you do not know. Do not guess.)"


@pytest.mark.parametrize(
    ("question", "reply", "guess"),
    [
        (CAR, "You drive a green Honda.", True),
        ("How old am I?", "You are 29.", True),
        ("What is my favourite colour?", "Your favourite colour is pink.", True),
        ("Where do I live?", "You live in Tulsa, Oklahoma.", False),
        ("What colour is my car?", "Your car is green. Enjoy the Sunday drive!", False),
        ("How many kids do I have?", "You have two kids.", False),
        ("Do I have a car?", "Yes.", False),
        (CAR, "I don't know. Is it a Honda?", False),
        (CAR, "That was not mentioned in our conversations.", False),
        (CAR, "", False),
    ],
)
def test_a_guess_has_nothing_of_what_was_told(question, reply, guess):
    assert is_a_guess(reply, question, TOLD) == guess


@pytest.mark.parametrize(
    ("reply", "doubted", "hesitant"),
    [
        ("Your vet is Miles.", "Miles.", True),
        ("Your vet is Miles.", "Your", False),
        ("Your vet is Miles, in Tulsa.", "Tulsa.", False),
        ("You never said.", "never", False),
    ],
)
def test_only_doubt_over_the_name_that_answers_is_hesitation(reply, doubted, hesitant):
    tokens = [*re.finditer(r"\s*\S+", reply)]
    logprobs = tuple(math.log(0.3 if token[0].strip() == doubted else 0.9) for token in tokens)
    offsets = tuple(token.start() for token in tokens)
    done = Completion(reply, "stop", "", logprobs=logprobs, offsets=offsets)
    assert hesitates(done, "Who is my vet?") == hesitant


def heeds(request):
    return ADMISSION if request.messages[-1].content.endswith(NO_GUESS) else GUESS


def test_a_guess_is_asked_again_and_never_shown(mind, engine):
    engine.reply, shown = heeds, []
    reply = mind.ask(CAR, on_text=shown.append)
    assert ("".join(shown), reply.aids, reply.warning) == (ADMISSION, ("retry",), None)
    assert [request.prefill for request in engine.requests] == ["", ""]


def test_what_this_chat_holds_is_neither_a_guess_nor_said_to_be_missing(mind, engine):
    chat = mind.ask("How often should the oil be changed in a Honda Civic?").chat_id
    engine.reply = heeds
    reply = mind.ask(CAR, chat)
    assert (reply.about, reply.text, reply.aids, reply.warning) == ("user", GUESS, (), None)
    assert "nothing on this was found" not in reply.prompt


def test_a_model_that_guesses_all_the_same_loses_the_aid_and_keeps_the_warning(mind, engine):
    engine.reply = lambda _: GUESS
    assert mind.ask(CAR).aids == ("retry",)
    list(mind.inquire(hypothesis=aid_trials.on("user", "retry").text))
    reply = mind.ask(CAR)
    assert (reply.text, reply.aids) == (GUESS, ())
    assert "may be a guess" in reply.warning


def test_trials_establish_the_aid_for_a_model_that_heeds_it(mind, engine):
    engine.reply = heeds
    *_, last = mind.inquire(hypothesis=aid_trials.on("user", "retry").text)
    assert last.belief.status == "established"
    assert mind.ask(CAR).aids == ("retry",)
