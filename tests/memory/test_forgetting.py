import pytest

FILLER = "There are several ways to go about it, and each has its merits. " * 8


@pytest.fixture
def say(record, memories):
    chats = {}

    def say(chat, role, text, **options):
        if chat not in chats:
            chats[chat] = str(record.insert("chats", title=chat))
        return memories.add(text, "message", chat_id=chats[chat], role=role, **options)

    return say


def reached(memories, memory):
    return [other.text for other in memories.reach(memory.id)[1:]]


@pytest.mark.parametrize(
    ("fact", "repeat"),
    [
        ("My locker at the gym on Mill Road opens with 4417 most days", "Try 4417."),
        ("My sister Ingrid works as a vet near the harbour", "You could ask Ingrid."),
        ("Ingrid is a vet who lives near the harbour", "You could ask Ingrid."),
        ("my wifi password at home is swordfish", "Type swordfish and wait."),
        ("The zorblax review has moved to the third floor", "Mind the zorblax."),
        ("我的密码是蓝色的大象", "你的密码是蓝色的大象。"),
    ],
)
def test_one_telling_word_in_a_long_reply_counts(memories, say, fact, repeat):
    fact = memories.add(fact)
    reply = say("a", "assistant", FILLER + repeat + " " + FILLER, derived_from=[fact.id])
    say("b", "assistant", FILLER + "I like what it is called.", derived_from=[fact.id])
    assert reached(memories, fact) == [reply.text]


@pytest.mark.parametrize(
    ("fact", "role", "text"),
    [
        ("I live in Oslo", "user", "i live in oslo!"),
        ("I live in Oslo", "user", "Hi! Remember that I live in Oslo. Any walks nearby?"),
        ("I live in Oslo", "assistant", FILLER + "As you live in Oslo, take a coat."),
        ("My locker code is 4417", "user", "the code for my gym locker: 4417"),
        ("My locker code is 4417", "assistant", FILLER + "Then enter 4417."),
        ("My sister Ingrid works as a vet", "assistant", "Your sister Ingrid could help."),
        ("I live in Oslo. My cat is called Pixel.", "user", "My cat is called Pixel"),
        ("我住在北京的胡同里", "user", "你好。我住在北京的胡同里。"),
    ],
)
def test_the_same_content_is_reached_without_a_link(memories, say, fact, role, text):
    say("a", role, text)
    assert reached(memories, memories.add(fact)) == [text]


@pytest.mark.parametrize(
    ("fact", "role", "text"),
    [
        ("I like tea", "user", "I don't like tea"),
        ("I like tea", "user", "I like coffee"),
        ("I like tea", "assistant", "Green tea is like black tea, but less oxidised."),
        ("I live in Oslo", "user", "My sister lives in Oslo"),
        ("I live in Oslo", "user", "Do I live in Oslo?"),
        ("I live in Oslo", "assistant", "About 700,000 people live in Oslo."),
        ("I was born in 1987", "assistant", "The treaty was signed in 1987."),
        ("My locker code is 441712", "user", "My locker code is 441713"),
        ("My locker code is 4417", "user", "The flight costs 4417 kroner"),
        ("My dog is called Rex", "user", "My cat is called Tom"),
        ("Wow, Ada! That sounds awesome.", "user", "Wow, Ada! Any more paintings coming?"),
        ("The ferry was late. I sold my boat", "user", "The ferry was late. Which bus goes north?"),
        ("Thanks, that is great", "user", "Thanks, that is great"),
    ],
)
def test_other_things_are_left(memories, say, fact, role, text):
    say("a", role, text)
    assert reached(memories, memories.add(fact)) == []


def test_a_message_takes_its_fact_and_the_replies_to_both(memories, say):
    message = say("a", "user", "My dog is called Rex")
    say("a", "assistant", "Hello!")
    say("a", "user", "Name a pet shop")
    say("a", "assistant", "Rex would enjoy the one by the river.")
    fact = memories.add("My dog is called Rex.")
    say("b", "assistant", "Walk Rex first.", derived_from=[fact.id])
    say("b", "assistant", "Rex can wait.")
    thought = memories.add("The user's dog is called Rex.", "thought")
    say("c", "assistant", "Tyrannosaurus Rex had short arms.")
    before = memories.browse()
    assert [memory.text for memory in memories.forget(message.id)[1:]] == [
        "Rex would enjoy the one by the river.",
        fact.text,
        "Walk Rex first.",
        "Rex can wait.",
        thought.text,
    ]
    memories.restore(message.id)
    assert memories.browse() == before


def test_the_subject_of_a_chat_does_not_take_the_rest_of_it(memories, say):
    say("a", "user", "Teach me Python")
    aside = say("a", "user", "I use Python at Zentrix")
    say("a", "assistant", "Lists in Python are ordered.")
    say("a", "assistant", "That should help at Zentrix.")
    assert reached(memories, aside) == ["That should help at Zentrix."]


def test_a_reply_does_not_take_its_source(memories, say):
    fact = memories.add("I live in Oslo")
    assert (
        reached(memories, say("a", "assistant", "You live in Oslo.", derived_from=[fact.id])) == []
    )


def test_a_belief_does_not_take_its_neighbours(memories):
    first = memories.add("I can add 3-digit numbers: right on 19 of 24.", "belief")
    second = "I can add 4-digit numbers: right on 19 of 24."
    memories.add(second, "belief", derived_from=[first.id])
    assert reached(memories, first) == []


def test_a_reply_that_repeats_two_secrets_waits_for_both(memories, say):
    pin, dog = memories.add("My PIN is 4417"), memories.add("My dog is called Rex")
    reply = say("a", "assistant", "Rex and 4417.", derived_from=[pin.id, dog.id])
    memories.forget(pin.id)
    memories.forget(dog.id)
    assert memories.restore(pin.id) == [pin]
    assert memories.restore(dog.id) == [dog, reply]


def test_an_import_from_elsewhere_does_not_bring_it_back(memories, say):
    for text in ("My PIN is 4417", "Thanks"):
        memories.forget(say("a", "user", text, source="chatgpt").id)
    assert say("b", "user", "My PIN is 4417", source="jsonl").forgotten
    assert not say("b", "user", "Thanks", source="jsonl").forgotten
    assert not say("c", "user", "My PIN is 4417", source="chat").forgotten
