import pytest

from nosce.chat import Reply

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
        ("I live in Oslo", "user", "Hi! Remember that I live in Oslo. Any walks nearby?"),
        ("I live in Oslo", "assistant", FILLER + "As you live in Oslo, take a coat."),
        ("My locker code is 4417", "user", "the code for my gym locker: 4417"),
        ("My locker code is 4417", "user", "The flight costs 4417 kroner"),
        ("The ferry was late. I sold my boat", "user", "The ferry was late. Which bus goes north?"),
        ("I have HIV", "user", "I have HIV, what should I tell my dentist?"),
        ("I'm pregnant and scared", "user", "I'm pregnant and scared, what now?"),
        ("My PIN is 1821", "assistant", "Napoleon died in 1821."),
        ("I use python3 at work", "assistant", "Run python3 -m venv first."),
        ("My locker code is 4417", "assistant", FILLER + "Then enter 4417."),
        ("My sister Ingrid works as a vet", "assistant", "Your sister Ingrid could help."),
        ("I live in Oslo. My cat is called Pixel.", "user", "My cat is called Pixel"),
        ("我住在北京的胡同里", "user", "你好。我住在北京的胡同里。"),
    ],
)
def test_what_only_looks_alike_is_listed_and_goes_if_chosen(memories, say, fact, role, text):
    other, fact = say("a", role, text), memories.add(fact)
    assert reached(memories, fact) == []
    assert memories.alike([fact.id], [fact]) == [other]
    assert len(memories.forget(fact.id, other.id)) == 2
    assert memories.restore(fact.id) == [fact, other]


def test_a_word_for_word_copy_is_the_same_text(memories, say):
    say("a", "user", "i live in  oslo!")
    say("b", "user", "I live in Oslo", speaker="Ingrid")
    assert reached(memories, memories.add("I live in Oslo")) == ["i live in  oslo!"]


@pytest.mark.parametrize(
    ("fact", "role", "text"),
    [
        ("I like tea", "user", "I don't like tea"),
        ("I like tea", "user", "I like coffee"),
        ("I like tea", "assistant", "Green tea is like black tea, but less oxidised."),
        ("I live in Oslo", "user", "My sister lives in Oslo"),
        ("I live in Oslo", "assistant", "About 700,000 people live in Oslo."),
        ("I was born in 1987", "assistant", "The treaty was signed in 1987."),
        ("My locker code is 441712", "user", "My locker code is 441713"),
        ("My dog is called Rex", "user", "My cat is called Tom"),
        ("Wow, Ada! That sounds awesome.", "user", "Wow, Ada! Any more paintings coming?"),
        ("Thanks, that is great", "user", "Thanks, that is great"),
    ],
)
def test_other_things_are_left(memories, say, fact, role, text):
    say("a", role, text)
    fact = memories.add(fact)
    assert reached(memories, fact) == memories.alike([fact.id], [fact]) == []


@pytest.mark.parametrize(
    ("told", "reply"),
    [
        ("The door code is 739146", "It is 739-146."),
        ("The door code is 739 146", "It is 7-3-9-1-4-6."),
        ("I earn 84000 a year", "That is $84,000.00, before tax."),
        ("My password is hunter22x", "Type hunter 22 x."),
        (f"{FILLER * 5} password: correcthorse {FILLER}", "Log in with correcthorse."),
        (f"{FILLER * 5} token=ab12cd34 {FILLER}", "Send AB12CD34."),
        (f"{FILLER * 5} The lease ends next spring. {FILLER}", "Your lease ends next spring."),
    ],
)
def test_a_respelling_goes_if_it_had_the_text_in_view(memories, say, told, reply):
    message = say("a", "user", told)
    direct = say("a", "assistant", "Seven three nine, and so on.")
    say("a", "user", "Thanks. Tell me again?")
    say("a", "assistant", reply)
    say("a", "assistant", "It costs $5,000.")
    say("b", "assistant", reply, derived_from=[message.id])
    say("c", "assistant", reply)
    assert reached(memories, message) == [direct.text, reply, reply]


@pytest.mark.parametrize(
    ("fact", "question", "reply", "goes"),
    [
        ("I use python3 at work", "How do I run it?", "Use python3 main.py.", False),
        ("I use python3 at work", "Any tips?", "You use python3 at work, so yes.", True),
        ("My PIN is 1821", "When did Napoleon die?", "Napoleon died in 1821.", False),
        ("My PIN is 1821", "Hello", "Hello! Your PIN, 1821, is safe.", True),
        ("My safe opens with 739146", "Hello", "Try 739-146.", True),
        ("My sister Ingrid is a vet", "Hello", "Say hello to Ingrid.", True),
        ("I live in Oslo", "How big is Oslo?", "Oslo has 700,000 people.", False),
    ],
)
def test_the_profile_is_in_every_prompt_so_a_common_word_of_it_shows_nothing(
    mind, fact, question, reply, goes
):
    source = mind.profile.add(fact).source
    asked = mind.chats.add_question(None, question, None)
    made = Reply(reply, fact, "stop", "m", (source,), standing=(source,))
    mind.chats.add_reply(asked, made, "owner", None)
    assert reached(mind.memories, source) == [reply] * goes


@pytest.mark.parametrize(
    ("told", "other", "repeat"),
    [
        (
            "Vivo en la calle Olmedo, en el centro de la ciudad",
            "Es la ciudad de Lima.",
            "Ve a Olmedo.",
        ),
        ("Ich nehme jeden Tag Thyroxin", "Der Zug fährt jeden Tag.", "Nimm dein Thyroxin früh."),
        ("Мой врач это доктор Ковалёва", "Это хороший поезд.", "Спросите у Ковалёвой."),
        ("I am pregnant", "I am glad.", "During pregnancy, avoid raw fish."),
    ],
)
def test_common_words_show_nothing_and_an_ending_hides_nothing(memories, say, told, other, repeat):
    fact = memories.add(told)
    for chat, text in enumerate([other, repeat]):
        say(str(chat), "assistant", text, derived_from=[fact.id])
    assert reached(memories, fact) == [repeat]


def test_a_message_takes_its_fact_and_the_replies_to_both(memories, say):
    message = say("a", "user", "My dog is called Rex")
    say("a", "assistant", "Hello!")
    say("a", "user", "Name a pet shop")
    say("a", "assistant", "Rex would enjoy the one by the river.")
    fact = memories.add("My dog is called Rex.")
    say("b", "assistant", "Walk Rex first.", derived_from=[fact.id])
    say("b", "assistant", "Rex can wait.")
    thought = memories.add("The user's dog is called Rex.", "thought", derived_from=[fact.id])
    say("c", "assistant", "Tyrannosaurus Rex had short arms.")
    before = memories.browse()
    assert [memory.text for memory in memories.forget(message.id)[1:]] == [
        "Hello!",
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
    say("a", "assistant", "Good.")
    say("a", "user", "Go on")
    say("a", "assistant", "Lists in Python are ordered.")
    say("a", "assistant", "That should help at Zentrix.")
    assert reached(memories, aside) == ["Good.", "That should help at Zentrix."]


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
