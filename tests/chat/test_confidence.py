"""Badges, warnings, marks and corrections."""

import pytest

from nosce.errors import NosceError

QUESTION = "What is the capital of Freedonia?"


@pytest.fixture(autouse=True)
def _answers(engine):
    engine.reply = lambda r: "Duckburg" if r.prefill else "It is Duckburg. People love the place."


def test_a_factual_reply_gets_a_provisional_badge_after_its_last_token(mind, engine):
    requests_at_each_token = []
    reply = mind.ask(
        QUESTION, on_text=lambda _: requests_at_each_token.append(len(engine.requests))
    )
    assert set(requests_at_each_token) == {1}
    assert (reply.badge.claim, reply.badge.provisional) == ("It is Duckburg.", True)
    assert (reply.confidence > 0.5, reply.warning) == (True, None)
    assert mind.chats.reply(mind.memories.get(reply.id)).badge == reply.badge


@pytest.mark.parametrize("message", ["Hi!", "Write a poem about rain", "I like owls."])
def test_confidence_is_null_where_it_means_nothing(mind, message):
    assert mind.ask(message).badge is None


def test_the_present_is_warned_of_a_description_is_rated_and_a_refusal_is_not(mind, engine):
    assert "out of date" in mind.ask("Who is the current mayor of Freedonia?").warning
    engine.reply = lambda _: "It moves heat outside by squeezing and then expanding a cold gas."
    described = mind.ask("How does a fridge work?")
    assert [claim.confidence for claim in described.claims] == [described.confidence]
    assert 0 < described.confidence < 1
    engine.reply = lambda _: "I'm sorry, but I don't know."
    assert mind.ask(QUESTION).badge is None


def test_a_question_that_opens_a_chat_gets_no_portrait(mind):
    list(mind.inquire(1, hypothesis="I can multiply two 3-digit numbers"))
    opening = mind.ask(QUESTION, private=True)
    assert opening.prompt == mind.ask(QUESTION, plain=True).prompt
    greeting = mind.ask("Hello!")
    assert "You are Nosce" in greeting.prompt
    assert "You are Nosce" in mind.ask(QUESTION, greeting.chat_id).prompt


def test_the_bare_model_gets_no_badge(mind):
    assert mind.ask(QUESTION, plain=True).badge is None


def test_a_reply_drawn_from_a_memory_shows_that_instead(mind, engine):
    engine.reply = lambda _: "It is Duckburg."
    fact = mind.memories.add("The capital of Freedonia is Duckburg")
    reply = mind.ask(QUESTION)
    assert (reply.badge, reply.drawn_from) == (None, (fact,))


def test_failed_trials_lower_confidence_and_are_given_as_the_reason(mind):
    before = mind.ask(QUESTION, private=True).confidence
    list(mind.inquire(1, hypothesis="I know the capitals of the world's countries"))
    reply = mind.ask(QUESTION, private=True)
    assert reply.confidence < before - 0.1
    assert "On questions like this I was right 0 times in" in reply.badge.reason


def test_low_confidence_warns_or_declines(mind):
    mind.change_settings(warn_below=1.0)
    warned = mind.ask(QUESTION, private=True)
    assert "may well be wrong" in warned.warning
    assert "wrong" not in warned.text
    mind.change_settings(decline_when_unsure=True)
    shown = []
    declined = mind.ask(QUESTION, on_text=shown.append)
    assert (declined.source, "".join(shown)) == ("declined", declined.text)
    assert "Duckburg" not in declined.text


def test_a_mark_is_evidence_until_it_is_withdrawn(mind):
    reply = mind.ask(QUESTION)

    def confidence_after(mark):
        mind.chats.mark(reply.id, mark)
        return mind.ask(QUESTION, private=True).confidence

    assert confidence_after(False) < confidence_after(None) < confidence_after(True)
    with pytest.raises(NosceError, match="no reply with the id"):
        mind.chats.mark("999", True)


def test_a_correction_marks_the_reply_and_becomes_the_next_hypothesis(mind):
    reply = mind.ask("What is 512 + 377?")
    mind.ask("No, that's wrong.", reply.chat_id)
    _, answer, correction, _ = mind.chats.messages(reply.chat_id)
    assert mind.chats.reply(answer).marked is False
    first, *later = mind.inquire(3)
    assert first.hypothesis == "I cannot reliably add two 3-digit numbers"
    assert first.message_id == correction.id
    assert correction.id not in [iteration.message_id for iteration in later]


def test_the_users_own_questions_are_all_asked_once(mind, tmp_path):
    rows = [f"Who leads team {n}?;{'Duckburg' if n < 5 else 'Ana'}" for n in range(30)]
    (tmp_path / "quiz.csv").write_text("\r\n".join(["Question;Answer", *rows]), "utf-8-sig")
    belief = list(mind.inquire(questions=tmp_path / "quiz.csv"))[-1].belief
    assert (belief.tally.passes, belief.tally.graded, belief.status) == (5, 30, "refuted")
    assert "quiz.csv" in belief.statement
