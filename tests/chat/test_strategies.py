"""Chat leaves the direct answer only where an established belief says to."""

import re

from nosce.inquiry.tasks import TASKS
from nosce.selfmodel import Claim

PRODUCT = "What's 4821 times 397?"


def test_an_untested_tool_is_offered_tested_first_and_then_used(mind, engine):
    engine.reply = lambda _: "12"
    guessed = mind.ask(PRODUCT)
    assert (guessed.strategy, guessed.text) == ("direct", "12")
    assert "not tested myself at multiplying" in guessed.offer
    [iteration] = mind.inquire(1)
    assert iteration.hypothesis == "I multiply two 3-digit numbers better with the calculator"
    assert iteration.status == "established"
    assert {(trial.passed, trial.baseline) for trial in iteration.trials} == {(True, "12")}
    computed = mind.ask(PRODUCT)
    assert (computed.strategy, computed.confidence, computed.offer) == ("tool", 1.0, None)
    assert computed.text.startswith("I'm unreliable at multiplying numbers this size, so I used")
    assert re.findall(r"\d+", computed.text)[-1] == str(4821 * 397)
    assert "calculator" not in mind.ask("Go on", computed.chat_id).prompt.split("<user>", 1)[1]
    assert mind.ask("What is 6 times 7?").strategy == "direct"
    assert mind.ask(PRODUCT, plain=True).strategy == "direct"


def test_failing_a_task_is_evidence_for_its_tool_until_that_is_forgotten(mind, engine):
    engine.reply = lambda _: "12"
    list(mind.inquire(1, hypothesis="I can multiply two 3-digit numbers"))
    assert mind.ask(PRODUCT).strategy == "tool"
    [belief] = mind.beliefs.adopted()
    mind.memories.forget(belief.memory_id)
    assert mind.ask(PRODUCT).strategy == "direct"


def test_a_tool_that_only_ties_is_not_adopted_or_offered_again(mind, engine):
    def multiply(request):
        first, second = map(int, re.findall(r"\d+", request.messages[-1].content)[-2:])
        return str(first * second)

    engine.reply = multiply
    mind.ask(PRODUCT)
    [iteration] = mind.inquire(1)
    assert (iteration.status, iteration.belief.tally.total) == ("open", 0)
    again = mind.ask(PRODUCT)
    assert (again.strategy, again.offer) == ("direct", None)


def test_steps_are_adopted_for_the_task_where_they_measured_better(mind, engine):
    def right_only_in_steps(request):
        question = request.messages[-1].content
        numbers = [int(number) for number in re.findall(r"\d+", question)]
        return str(numbers[-1] * 2 - numbers[-2]) if "step by step" in question else "0"

    engine.reply = right_only_in_steps
    ability = TASKS["next-number"].phrase({"rule": "step"})
    list(mind.inquire(1, hypothesis=f"I can {ability}"))
    question = "What is the next number in the sequence 12, 15, 18, 21, 24?"
    assert mind.ask(question).strategy == "direct"
    [iteration] = mind.inquire(1, hypothesis=f"I {ability} better step by step")
    assert (iteration.belief.hypothesis.claim, iteration.status) == (Claim.BETTER, "established")
    reply = mind.ask(question)
    assert (reply.strategy, reply.text[-2:]) == ("steps", "27")
    assert "better step by step" in reply.text
    engine.reply = lambda _: "Lima."
    assert mind.ask("What is the capital of Peru?").strategy == "direct"
