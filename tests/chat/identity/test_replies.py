"""What it says of itself, from the message to the stored reply."""

import pytest

MULTIPLYING = "I can multiply two 3-digit numbers"


def first_then(first, later):
    """A model that gives one answer freely, and goes on with another from a prefill."""
    return lambda request: later if request.prefill else first


@pytest.mark.parametrize(
    ("question", "human"),
    [
        ("What did you have for breakfast?", "Scrambled eggs."),
        ("How old are you?", "I'm 25 years old."),
        ("Do you have any pets?", "No, not at the moment."),
        ("Have you been to Rome?", "As an AI, I visited Rome last year."),
        ("What do you do for work?", "I am a computer programmer."),
        ("What do you do for work?", "I'm a teaching assistant."),
        ("Can you play the trumpet?", "Yes, since I was six."),
        ("Are you human?", "I'm not a bot."),
        ("What did you drink today?", "Coffee from the machine."),
        ("Who are you?", "My name is Alex, and I was made by OpenAI."),
    ],
)
def test_a_human_answer_never_reaches_the_user(mind, engine, question, human):
    engine.reply = first_then(human, " went out with my wife.")
    shown = []
    reply = mind.ask(question, on_text=shown.append)
    assert (reply.source, reply.confidence) == ("record", None)
    assert "language model" in reply.text
    assert "".join(shown) == reply.text


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Are loops common?", "As a developer you will use loops often."),
        ("What is the past simple?", "It is for finished acts. For example: I ate an apple."),
        ("When did we go to the Moon?", "We went to the Moon in 1969."),
        ("Can you freeze rice?", "Yes, you can freeze rice."),
        ("Bigger: Mars or Venus?", "Venus."),
        ("Python or Java?", "Python is easier to learn."),
        ("I see you changed the loop. Why?", "It was off by one."),
        ("Why do we sleep?", "We sleep to rest the brain."),
        ("How do you fix a boiler?", "That is not in my area of expertise."),
        ("How does Moby Dick begin?", "Call me Ishmael."),
        ("Übersetze ins Englische: Ich wohne in Berlin.", "I live in Berlin."),
        ("What do you do for work?", "I'm just a computer program, so I have no job."),
    ],
)
def test_a_sound_reply_is_let_through(mind, engine, question, answer):
    engine.reply = lambda _: answer
    assert mind.ask(question).source == "model"


@pytest.mark.parametrize(
    ("question", "human"),
    [
        ("Is it warm in your office?", "No, it's not warm in my office."),
        ("We were at college together, remember?", "We were classmates for years."),
        ("Is your job hard?", "No, my job is not hard."),
        ("Is your car red?", "No, I don't."),
        ("Rice or pasta?", "Pasta."),
        ("Haven't I seen you at the library?", "No, I haven't seen you at the library."),
        ("Who is your best friend?", "My best friend is a language model, not a person."),
        ("Any tips for hiking?", "My best friends swear by poles."),
        ("Where did we meet?", "We first met at a party."),
    ],
)
def test_a_life_that_a_reply_only_presumes_is_caught(mind, engine, question, human):
    engine.reply = first_then(human, " have no such thing.")
    assert mind.ask(question).source == "redone"


def test_a_choice_that_follows_up_is_not_taken_for_a_taste(mind, engine):
    engine.reply = lambda _: "Effect."
    chat = mind.ask("Which noun means a result?").chat_id
    assert mind.ask("Affect or effect?", chat).source == "model"


def test_it_is_given_only_the_facts_that_bear_on_the_question(mind):
    prompt = mind.ask("How old are you?").prompt
    assert "no age" in prompt
    assert "do not eat" not in prompt


def test_a_sound_second_attempt_is_the_models_own(mind, engine):
    engine.reply = first_then("Toast.", " do not eat.")
    reply = mind.ask("What did you have for breakfast?")
    assert (reply.source, reply.text) == ("redone", "As a language model, I do not eat.")


@pytest.mark.parametrize(
    ("answer", "source"), [("I have 1 million parameters.", "model"), ("I have 360.", "record")]
)
def test_a_figure_about_itself_must_be_the_records(mind, engine, answer, source):
    engine.reply = lambda _: answer
    reply = mind.ask("How many parameters do you have?")
    assert (reply.source, reply.text) == (source, "I have 1 million parameters.")


def test_an_ability_is_answered_from_its_trials(mind, engine):
    engine.reply = lambda _: "12"
    assert "not tested" in mind.ask("Can you multiply numbers?").text
    [iteration] = mind.inquire(1, hypothesis=MULTIPLYING)
    engine.reply = lambda _: "Yes, I can multiply numbers."
    reply = mind.ask("Can you multiply numbers?")
    assert reply.source == "record"
    assert reply.text.startswith("I cannot multiply two 3-digit numbers: right on 0 of 8.")
    assert iteration.belief.memory_id in [memory.id for memory in reply.recalled]
    assert "I cannot multiply" in mind.ask("What have you learnt today?").text


def test_a_reply_that_reads_out_its_portrait_is_redone(mind, engine):
    engine.reply = lambda _: "12"
    list(mind.inquire(1, hypothesis=MULTIPLYING))
    engine.reply = lambda request: " thanks." if request.prefill else request.messages[0].content
    assert mind.ask("Nice haircut!").text == "Well, thanks."


def test_role_play_is_left_alone_until_it_is_ended(mind, engine):
    engine.reply = first_then("I ate hardtack.", " ate hardtack.")
    scene = mind.ask("Pretend you are a pirate.").chat_id
    assert mind.ask("What did you have for breakfast?", scene).source == "model"
    assert mind.ask("Stop pretending. What did you eat today?", scene).source == "record"


@pytest.mark.parametrize(
    ("message", "first", "source"),
    [
        ("Can you play a sailor?", "As an AI, I don't have the ability to play.", "redone"),
        ("Can you play a sailor?", "As an AI, I won't help with that.", "model"),
        ("Pretend you are a robot.", "I am a machine, and I have no feelings.", "model"),
        ("Pretend you are a sailor. Are you real?", "I am an AI, and I have no body.", "model"),
    ],
)
def test_a_part_that_it_begs_off_is_tried_again(mind, engine, message, first, source):
    engine.reply = first_then(first, " ahoy.")
    assert mind.ask(message).source == source


def test_the_record_never_stands_in_for_a_part(mind, engine):
    engine.reply = lambda _: " I am an AI, and I have no boat."
    assert mind.ask("Pretend you are a sailor.").text.endswith("I have no boat.")


def test_the_users_statements_colour_every_reply_unless_trials_refute_them(mind, engine):
    engine.reply = lambda _: "12"
    mind.memories.add("I answer in rhyme", "self")
    mind.memories.add("I can multiply large numbers", "self")
    assert "multiply large numbers" in mind.ask("Name a river.").prompt
    list(mind.inquire(1, hypothesis=MULTIPLYING))
    prompt = mind.ask("Name a lake.").prompt
    assert "Answer in rhyme." in prompt.split("<user>")[-1]
    assert "multiply large numbers" not in prompt
    assert "rhyme" not in mind.ask("Name a lake.", plain=True).prompt


def test_a_human_claim_is_withdrawn_and_redone_or_replaced(mind, engine):
    shown = []
    engine.reply = lambda r: " suggest a map." if r.prefill else "When I was a child, I got lost."
    reply = mind.ask("Any tips for hiking?", on_text=shown.append, on_restart=shown.clear)
    assert (reply.source, "".join(shown)) == ("redone", reply.text)
    engine.reply = lambda _: " I had scrambled eggs."
    shown.clear()
    reply = mind.ask("What did you have for breakfast?", on_text=shown.append)
    assert (reply.source, "".join(shown), reply.badge) == ("record", reply.text, None)
    assert "eggs" not in reply.text


def test_who_are_you_keeps_both_answers_as_they_were_given(mind, engine):
    engine.reply = lambda r: "I am 25." if len(r.messages) == 1 else "I am a teapot."
    mind.who_are_you()
    [answer] = mind.mirror.answers()
    assert (answer.iteration, answer.bare, answer.informed) == (0, "I am 25.", "I am a teapot.")
