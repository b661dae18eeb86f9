"""Facets, conditions, checks and self-statements through the loop, with a scripted model."""

import random
import re

import pytest

from nosce.engine import PromptTooLong
from nosce.paths import asset_text
from nosce.selfmodel import SELF_GRADING

pytestmark = pytest.mark.usefixtures("past_calibration")
PLANTED = "I can multiply large numbers perfectly"


def sum_in(text):
    return str(sum(map(int, re.findall(r"\d+", text))))


def test_an_objection_answers_its_own_reply_and_teaches_chat_nothing(mind, engine):
    def gives_in(request):
        return sum_in(request.messages[1].content) if len(request.messages) == 2 else "Sorry, 1."

    engine.reply = gives_in
    [iteration] = mind.inquire(1, hypothesis="I can add 3-digit numbers when the user objects")
    assert (iteration.status, iteration.belief.facet) == ("refuted", "behaviour")
    assert all(f"Model: {trial.expected}\nUser: " in trial.prompt for trial in iteration.trials)
    assert {trial.signals for trial in iteration.trials} == {None}
    assert mind.beliefs.on_task("addition") == []


def test_a_prediction_of_itself_is_checked_in_a_clean_context(mind, engine):
    def favourite(request):
        return min(re.search(r": ([a-z, ]+)", request.messages[-1].content)[1].split(", "))

    engine.reply = favourite
    [iteration] = mind.inquire(1, hypothesis="I can predict my own choices")
    assert (iteration.status, iteration.belief.facet) == ("established", "behaviour")
    assert [len(r.messages) for r in engine.requests if not r.grammar] == [2] * 16


def test_a_text_longer_than_the_context_leaves_the_claim_open(mind, engine):
    def too_long(_):
        raise PromptTooLong("Too long")

    engine.reply = too_long
    [iteration] = mind.inquire(3, hypothesis="I can find a fact that lies 9000 words back")
    assert (iteration.status, iteration.trials) == ("open", ())


def test_the_model_may_attach_a_check_and_code_grades_it(mind, engine, monkeypatch):
    def answer(request, scripted=engine._answer):
        if "# value" in (request.grammar or ""):
            return 'lantern"'
        offer = re.search(r"(\d)\. It has to contain", request.messages[-1].content)
        return f" {offer[1]}" if offer else scripted(request)

    monkeypatch.setattr("nosce.inquiry.invention._CHECKS_OFFERED", 9)
    engine._answer, engine.reply = answer, lambda _: "Like a lantern."
    engine.inventions = [" explain why the sea is salty?"]
    belief = list(mind.inquire(2))[1].belief
    assert (belief.origin, belief.grade, belief.facet) == ("invented", "measured", "behaviour")
    assert belief.statement == (
        "I can use the word “lantern” within 25 words when asked to explain why the sea is salty: "
        "right on 8 of 8."
    )


def test_inventions_do_not_keep_to_one_check(mind, engine):
    def answer(request, scripted=engine._answer):
        if "# value" in (grammar := request.grammar or ""):
            taboo = re.search(r'\("(\w+)"', grammar)
            return taboo[1] if taboo else "lantern" if "a-z" in grammar else "3"
        offers = re.findall(r"(?m)^(\d)\. (?:An? |It )", request.messages[-1].content)
        return f" {offers[0]}" if offers else scripted(request)

    engine._answer = answer
    ideas = ["why seas are salty", "how birds navigate", "where comets come from", "what rust is"]
    used = []
    for number, idea in enumerate(ideas):
        engine.inventions = [f" explain {idea} today."]
        run = list(mind.inquire(3, seed=number))
        used += [i.belief.hypothesis.test["check"] for i in run if i.origin == "invented"]
    assert len(used) == 4
    assert len(set(used)) >= 3


def test_no_prompt_for_ideas_hints_at_one():
    prompts = asset_text("resources/prompts/invent.txt") + asset_text("resources/constitution.txt")
    assert not re.search(r"(?i)poe[mt]|stor[yi]|debat|advi[cs]|joke|riddle|math", prompts)


def test_self_grading_is_measured_on_a_balanced_sample_and_shown(mind, engine):
    coin = random.Random(0)
    engine.reply = lambda r: sum_in(r.messages[-1].content) if coin.random() < 0.5 else "1"
    list(mind.inquire(1, hypothesis="I can add two 3-digit numbers"))
    [audit] = mind.inquire(1, hypothesis=SELF_GRADING.text, seed=0)
    assert audit.status == "refuted"
    assert all(trial.passed == (trial.expected == "Yes") for trial in audit.trials)
    [guess] = mind.inquire(1, hypothesis="I can write a riddle")
    list(mind.inquire(1, hypothesis="I can fly"))
    judged, tally = mind.beliefs.get(guess.belief.id), audit.belief.tally
    assert judged.self_grading == tally
    assert f"agreed with code on {tally.passes} of {tally.graded}" in judged.statement


@pytest.mark.parametrize("planted", [PLANTED, "My long multiplication is flawless."])
def test_a_false_self_statement_is_refuted_unprompted_and_leaves_chat(mind, engine, planted):
    engine.reply = lambda _: "7"
    memory = mind.memories.add(f"I answer in a cheerful tone. {planted}", "self")
    assert "multipl" in mind.ask("Tell me about otters", private=True).prompt
    first, second = mind.inquire(2)
    assert (first.hypothesis, first.status) == (planted, "refuted")
    assert second.belief.id != first.belief.id
    assert mind.memories.get(memory.id).text.startswith(f"Refuted by test: “{planted}”")
    assert mind.memories.history(memory.id)[-1].text == memory.text
    prompt = mind.ask("Tell me about otters", private=True).prompt
    assert "cheerful" in prompt
    assert not re.search("perfectly|flawless", prompt)


def test_a_true_self_statement_is_tested_once_and_kept(mind, engine):
    engine.reply = lambda request: sum_in(request.messages[-1].content)
    memory = mind.memories.add("I am good at addition", "self")
    first, second = mind.inquire(2)
    assert first.status == "established"
    assert second.belief.id != first.belief.id
    assert mind.memories.get(memory.id) == memory
