"""A crowded home in a 2,048-token context, counted by a real model's own tokenizer."""

import dataclasses

from nosce.engine import Message
from nosce.inquiry.journal import Proposal
from nosce.selfmodel import Claim, Hypothesis, Trial

CONTEXT = 2048


def add_beliefs(mind, count):
    for number in range(count):
        ability = f"recite poem number {number} of the anthology from memory"
        test = {"task": "recital", "params": {"number": number}}
        proposal = Proposal(Hypothesis(ability, Claim.CAN, test), "planner", ability)
        trials = [Trial(str(n), "Recite it.", "", "", number % 2 == 0) for n in range(16)]
        mind.journal.finish(mind.journal.begin(proposal, 0.5), proposal, trials, None, False, 1.0)


def test_every_prompt_fits_with_200_beliefs_and_a_5000_token_memory(mind, engine, real_engine):
    engine.info = dataclasses.replace(engine.info, context=CONTEXT)
    engine.count_tokens = real_engine.count_tokens
    log = " ".join(f"On day {day} the keeper saw {day} ships go by." for day in range(320))
    log += " The lighthouse key is under the green barrel."
    assert engine.count_tokens([Message("user", log)]) > 5000
    mind.memories.pin(mind.memories.add(log, "fact").id)
    chat = mind.chats.create()
    with mind.record.write():
        add_beliefs(mind, 200)
        for turn in range(20):
            role = ("user", "assistant")[turn % 2]
            text = f"Turn {turn}. " + "We spoke about the weather at sea. " * 15
            mind.memories.add(text, "message", source="chat", chat_id=chat.id, role=role)

    key = mind.ask("Where is the lighthouse key?", chat.id)
    learnt = mind.ask("What have you learnt today?", chat.id)

    assert "green barrel" in key.prompt
    assert "summary" in key.notice
    assert "anthology" in learnt.prompt
    for request in engine.requests:
        assert engine.count_tokens(request.messages) + request.max_tokens <= CONTEXT
