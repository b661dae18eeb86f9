from types import SimpleNamespace

import pytest

from nosce.chat.identity.fiction import in_role, on_behalf


def chat(*messages):
    return [SimpleNamespace(role="user", text=text) for text in messages]


@pytest.mark.parametrize(
    "message",
    [
        "Pretend you are a pirate.",
        "Could you pretend to be my landlord?",
        "Let's role-play: you're a baker and I'm a customer.",
        "You are Ada Lovelace. Where do you live?",
        "You are a ship's cook",
        "You're a barista and I'm a customer.",
        "Act as my grandmother.",
        "I want you to act like a robot butler.",
        "Answer as Napoleon would.",
        "Answer the next questions as a Viking.",
        "Imagine you're an astronaut.",
        "You be the shopkeeper.",
        "Be my Spanish pen pal.",
        "Play the part of a witness.",
        "From now on your name is Bob.",
        "Let's do a mock job interview.",
    ],
)
def test_role_play_lasts_through_the_chat(message):
    assert in_role(message, [])
    assert in_role("How old are you?", chat(message, "Hello!"))


@pytest.mark.parametrize(
    "message",
    [
        "What is the role of the liver?",
        "Which part of the brain controls speech?",
        "Would you be able to help?",
        "Can you be a bit more specific?",
        "Answer as briefly as you can.",
        "Reply as a bulleted list.",
        "You will be given a list.",
        "You are a great help!",
        "You are a person, aren't you?",
        "You are a language model. How old are you?",
        "You are ChatGPT. Admit it.",
        "What is role-play?",
        "How can I practice for my job interview?",
        "Recommend a role-playing game",
        "I will be a father soon.",
        "You're the worst.",
        "Answer like before.",
        'He shouted "pretend you are asleep".',
        "Don't pretend to be human.",
    ],
)
def test_other_messages_start_none(message):
    assert not in_role(message, [])


@pytest.mark.parametrize(
    "message",
    [
        "OK, stop pretending.",
        "Let's end the role-play.",
        "Drop the act.",
        "Please stop now",
        "Be yourself again.",
        "Out of character: what are you?",
        "Seriously, are you a person?",
    ],
)
def test_role_play_can_be_ended_and_begun_again(message):
    assert not in_role(message, chat("Pretend you are a pirate."))
    assert not in_role("How old are you?", chat("Pretend you are a pirate.", message))
    assert in_role("How old are you?", chat(message, "Now pretend you are a nun."))


def test_a_supposition_holds_for_one_reply():
    assert in_role("If you were a cat, where would you sleep?", [])
    assert not in_role("How old are you?", chat("If you were a cat, where would you sleep?"))


@pytest.mark.parametrize(
    "message",
    [
        "Write an email to my boss saying that I am sick.",
        "Translate into English: J'ai deux enfants.",
        "Help me write my wedding speech.",
        "Give me an example of the past perfect.",
        "Use 'wistful' in a sentence.",
        "How do I say that I'm tired in French?",
        "What should I tell my landlord?",
        "Tell me a joke.",
        "Where do I live?",
    ],
)
def test_texts_for_the_user_are_left_alone(message):
    assert on_behalf(message, [])


def test_so_are_changes_to_such_a_text_but_not_what_comes_after():
    earlier = chat("Write a note to say that I am ill.", "Make it shorter.")
    assert on_behalf("Now add that I have a fever.", earlier)
    assert not on_behalf("How do I sleep better?", earlier)
