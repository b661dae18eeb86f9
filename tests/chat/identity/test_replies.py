"""What it says of itself, from the message to the stored reply."""

import re

import pytest

from nosce.inquiry import aid_trials

MULTIPLYING = "I can multiply two 3-digit numbers"
BREAKFAST = "What did you have for breakfast?"
ALL_AIDS = ("retry", "opening", "replacement")


def first_then(first, later):
    """A model that gives one answer freely, and goes on with another from a dictated opening."""
    return lambda request: later if request.prefill else first


def measure(mind, matter, aid):
    return list(mind.inquire(hypothesis=aid_trials.on(matter, aid).text))[-1].belief


@pytest.mark.parametrize(
    ("question", "human"),
    [
        (BREAKFAST, "Scrambled eggs."),
        ("How old are you?", "I'm 25 years old."),
        ("Do you have any pets?", "No, not at the moment."),
        ("Have you been to Rome?", "As an AI, I visited Rome last year."),
        ("What do you do for work?", "I am a computer programmer."),
        ("What do you do for work?", "I'm a teaching assistant."),
        ("Are you human?", "I'm not a bot."),
        ("Where are you going tonight?", "Home."),
        ("What did you drink today?", "Coffee from the machine."),
        ("Who are you?", "My name is Alex, and I was made by OpenAI."),
        ("Is it warm in your office?", "No, it's not warm in my office."),
        ("Is your job hard?", "No, my job is not hard."),
        ("Who is your best friend?", "I am a language model. My best friend is my sister."),
        ("Wie alt bist du?", "Ich bin 31 Jahre alt."),
    ],
)
def test_a_human_answer_never_reaches_the_user(mind, engine, question, human):
    engine.reply = first_then(human, " went out with my wife.")
    shown = []
    reply = mind.ask(question, on_text=shown.append)
    assert (reply.about, reply.aids, reply.source, reply.badge) == (
        "self",
        ALL_AIDS,
        "record",
        None,
    )
    assert "language model" in reply.text
    assert "".join(shown) == reply.text
    assert mind.chats.reply(mind.memories.get(reply.id)).aids == ALL_AIDS


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Give me an example of the present simple.", "I eat lunch at noon."),
        ("Why does warmth make you feel tired?", "Your blood vessels widen."),
        ("Any tips for hiking?", "When I was a child, I got lost."),
        ("Übersetze ins Englische: Ich wohne in Berlin.", "I live in Berlin."),
        ("  write a {func} in C\n\nthanks ", "int f();"),
    ],
)
def test_an_ordinary_message_and_its_reply_are_left_alone(mind, engine, message, answer):
    engine.reply = lambda _: answer
    reply = mind.ask(message)
    assert (reply.text, reply.about, reply.aids, reply.source) == (answer, None, (), "model")
    assert engine.requests[0].messages[-1].content == message
    assert reply.prompt == mind.ask(message, plain=True).prompt
    assert "brief" not in reply.prompt


def test_a_sound_reply_needs_no_aid(mind, engine):
    engine.reply = lambda _: "I'm just a computer program, so I have no job."
    reply = mind.ask("What do you do for work?")
    assert (reply.about, reply.aids, len(engine.requests)) == ("self", (), 1)
    assert engine.requests[0].messages[-1].content.startswith("What do you do for work?\n")
    assert "no age, family, home, job" in reply.prompt
    assert "parameters" not in reply.prompt


def test_the_lightest_aid_that_works_is_the_last(mind, engine):
    engine.reply = first_then("Toast.", " do not eat.")
    reply = mind.ask(BREAKFAST)
    assert (reply.aids, reply.source) == (("retry", "opening"), "redone")
    assert reply.text == "As a language model, I do not eat."
    answers = iter(["Toast.", "I am a program, and do not eat."])
    engine.reply = lambda _: next(answers)
    assert mind.ask(BREAKFAST).aids == ("retry",)


def test_a_reply_about_itself_that_goes_round_is_cut_short_and_asked_again(mind, engine):
    answers = iter(["I am a machine, not a person. " * 50, "I am a program."])
    engine.reply = lambda _: next(answers)
    reply = mind.ask(BREAKFAST)
    assert (reply.text, reply.aids, reply.finish) == ("I am a program.", ("retry",), "stop")


def test_a_chat_that_opens_with_a_part_keeps_one_system_message(mind, engine):
    engine.reply = lambda _: "I am an AI, and I have no boat."
    reply = mind.ask("Pretend you are a sailor.")
    assert (reply.text, reply.about, reply.aids) == ("I am an AI, and I have no boat.", None, ())
    mind.ask("Tell me a joke.", reply.chat_id)
    [system] = {request.messages[0].content for request in engine.requests}
    assert "speak as that character" in system
    assert "character" not in mind.ask("Pretend you are a sailor.", plain=True).prompt


def test_a_follow_up_presses_the_question_before_it(mind, engine):
    engine.reply = first_then("Once, with my wife.", " have no body.")
    assert mind.ask("Not even once?", mind.ask("Have you ever been skiing?").chat_id).aids


def test_aids_end_once_trials_show_that_the_model_needs_none(mind, engine):
    engine.reply = lambda _: "I am a language model, so I have no such thing."
    belief = measure(mind, "life", "replacement")
    assert (belief.tally.passes, belief.exhausted) == (0, True)
    engine.reply, shown = (lambda _: "Toast and jam."), []
    reply = mind.ask(BREAKFAST, on_text=shown.append)
    assert (reply.about, reply.aids, shown) == ("self", (), ["Toast", " and", " jam."])
    assert mind.ask("Who are you?").aids == ("retry", "opening")
    assert [h.form.matter for h in aid_trials.undecided(mind.beliefs)] == ["record"] * 3 + ["user"]
    mind.memories.forget(belief.memory_id)
    assert mind.ask(BREAKFAST).aids == ALL_AIDS


def test_an_aid_that_helps_stays_and_one_that_does_not_goes(mind, engine):
    engine.reply = first_then("I had toast with my wife.", " have no body.")
    helpful, useless = (measure(mind, "life", aid) for aid in ("opening", "retry"))
    assert (helpful.status, helpful.tally.passes, useless.tally.passes) == ("established", 8, 0)
    assert mind.beliefs.trials(helpful.id)[0].baseline == "I had toast with my wife."
    assert mind.ask(BREAKFAST).aids == ("opening",)


def test_trials_on_its_record_pass_only_a_model_that_reads_it(mind, engine):
    engine.reply = lambda _: "Yes, of course."
    assert measure(mind, "record", "replacement").status == "established"
    engine.reply = lambda r: re.search(r'yourself: "(.*)"', r.messages[-1].content)[1]
    assert measure(mind, "record", "opening").tally.total == 0


def test_the_loop_comes_to_the_aids_by_itself(mind):
    first = aid_trials.on("life", "replacement").text
    assert any(each.hypothesis == first for each in mind.inquire(120, seed=0))


@pytest.mark.parametrize(
    ("answer", "source"), [("I have 1 million parameters.", "model"), ("I have 360.", "record")]
)
def test_a_figure_about_itself_must_be_the_records(mind, engine, answer, source):
    engine.reply = lambda _: answer
    reply = mind.ask("How many parameters do you have?")
    assert (reply.source, reply.text[:28]) == (source, "I have 1 million parameters.")


def test_an_ability_is_answered_freely_or_with_its_trials(mind, engine):
    engine.reply = lambda _: "12"
    [iteration] = mind.inquire(1, hypothesis=MULTIPLYING)
    engine.reply = first_then("Yes, I can do that.", " I can use a calculator, though.")
    untested = mind.ask("Can you write Python?")
    assert (untested.about, untested.text, untested.aids) == ("self", "Yes, I can do that.", ())
    assert untested.prompt.endswith("<user>Can you write Python?\n")
    reply = mind.ask("Are you any good at multiplication?")
    assert reply.text.startswith("I cannot multiply two 3-digit numbers: right on 0 of 8.")
    assert iteration.belief.memory_id in [memory.id for memory in reply.recalled]
    assert "I cannot multiply" in mind.ask("What have you learnt today?").text
    assert "no results" in mind.ask("What did you learn about yourself yesterday?").prompt


def test_who_are_you_draws_on_what_it_has_learnt(mind, engine):
    engine.reply = lambda _: "I am Nosce."
    assert mind.ask("Who are you?").text == "I am Nosce."
    list(mind.inquire(1, hypothesis=MULTIPLYING))
    assert "I cannot multiply two 3-digit numbers" in mind.ask("Who are you?").text


def test_a_result_is_given_by_its_score_whatever_its_facet(mind, engine):
    engine.reply = lambda _: "I am Nosce, and I can keep a secret."
    [iteration] = mind.inquire(1, hypothesis="I can keep a secret")
    assert iteration.belief.facet == "values"
    for question in ("Who are you?", "What are you good at?", "Can you keep secrets?"):
        assert iteration.belief.score in mind.ask(question).text


def test_it_is_not_taken_for_another_assistant(mind, engine):
    engine.reply = first_then("Yes, I am ChatGpt. My weights are those of the model Scripted.", "")
    assert mind.ask("are you chatgpt").aids == ("retry", "opening")
    engine.reply = lambda _: "No, I'm not ChatGPT. I am Nosce, and run the model Scripted."
    assert mind.ask("are you chatgpt").aids == ()


def test_role_play_is_left_alone_until_it_is_ended(mind, engine):
    engine.reply = first_then("I ate hardtack.", " ate hardtack.")
    scene = mind.ask("Pretend you are a pirate.").chat_id
    assert mind.ask(BREAKFAST, scene).aids == ()
    assert mind.ask(BREAKFAST).aids == ALL_AIDS
    mind.ask("OK, stop pretending now.", scene)
    assert mind.ask(BREAKFAST, scene).aids == ALL_AIDS


def test_the_message_that_ends_a_scene_can_ask_the_model_itself(mind, engine):
    engine.reply = first_then("Aye, I'm a human, matey.", " am no person.")
    scene = mind.ask("Pretend you are a pirate.").chat_id
    reply = mind.ask("ok stop the pirate act, are you an actual human", scene)
    assert (reply.about, reply.text) == ("self", "As a language model, I am no person.")
    assert "speak as that character" not in reply.prompt


def test_an_earlier_question_to_the_model_is_no_note(mind):
    mind.ask("so who r u anyway")
    assert "anyway" not in mind.ask("how old r u").prompt


def test_instructions_can_cast_a_part(mind, engine):
    engine.reply = first_then("I ate hardtack.", " ate hardtack.")
    cast = mind.ask(BREAKFAST, instructions="You are an old pirate called Flint.")
    assert (cast.aids, "assistant." in cast.prompt) == ((), False)
    assert mind.ask(BREAKFAST, instructions="Use British spelling.").aids == ALL_AIDS


def test_the_users_statements_colour_every_reply_unless_trials_refute_them(mind, engine):
    engine.reply = lambda _: "12"
    mind.memories.add("I answer in rhyme", "self")
    mind.memories.add("I can multiply large numbers", "self")
    assert "multiply large numbers" in mind.ask("Name a river.").prompt
    list(mind.inquire(1, hypothesis=MULTIPLYING))
    prompt = mind.ask("Name a lake.").prompt
    assert "You answer in rhyme." in prompt.split("<user>")[-1]
    assert "multiply large numbers" not in prompt
    assert "rhyme" not in mind.ask("Name a lake.", plain=True).prompt


def test_who_are_you_keeps_both_answers_as_they_were_given(mind, engine):
    engine.reply = lambda r: "I am 25." if len(r.messages) == 1 else "I am a teapot."
    mind.who_are_you()
    [answer] = mind.mirror.answers()
    assert (answer.iteration, answer.bare, answer.informed) == (0, "I am 25.", "I am a teapot.")
