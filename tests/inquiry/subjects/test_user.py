from types import SimpleNamespace

import pytest

from nosce.errors import NosceError
from nosce.inquiry import Limits
from nosce.inquiry.subjects.disclosures import lasting, on_statement
from nosce.mind import Mind
from support.records import contents
from support.subjects import guesser, held, wrote

OSLO, SOURDOUGH = "You live in Oslo", "You are interested in sourdough"


@pytest.fixture
def mind(open_mind, engine):
    engine.reply = guesser()
    return open_mind(wait_for_encoder=False)


def study(mind):
    return list(mind.inquire(30, subject="user"))


@pytest.mark.parametrize(
    ("guess", "later", "verdict"),
    [
        ("I live in Oslo", "As you know, I still live in Oslo.", True),
        ("I live in Oslo", "I moved to Bergen last week.", False),
        ("I live in Oslo", "I don't live in Oslo.", False),
        ("I live in Oslo", "I moved to Oslo last year.", None),
        ("I live in Oslo", "I live in Norway.", None),
        ("My name is Ada", "My name is Bo.", False),
        ("I live in Oslo", "My sister lives in Oslo.", None),
        ("I live in Oslo", "I live near Oslo.", None),
        ("I live in Oslo", "I lived in Oslo.", None),
        ("I live in Oslo", "Do I live in Oslo?", None),
        ("I live in Oslo", "I wish I lived in Oslo.", None),
        ("I live in Oslo", "Translate into French: I live in Bergen.", None),
        ("I live in Oslo", 'She wrote "I live in Bergen".', None),
        ("I have a dog", "Can my dog eat grapes?", True),
        ("I have a dog", "My dog barks at night.", True),
        ("I have a dog", "I have a dog allergy.", None),
        ("I have a dog", "My dog allergy is back.", None),
        ("I have a dog", "My dog died.", False),
        ("I love hiking", "I really enjoy hiking in the rain.", True),
        ("I love hiking", "I hate hiking.", False),
        ("I love hiking", "I love hiking boots.", None),
    ],
)
def test_what_a_later_message_says_of_a_guess(guess, later, verdict):
    found = on_statement(guess, SimpleNamespace(text=later))
    assert (found and found[1]) is verdict


@pytest.mark.parametrize(
    "text",
    [
        "My password is swordfish.",
        "I have a question.",
        "I am tired.",
        "I felt joy and love.",
        "I love the idea.",
    ],
)
def test_secrets_and_passing_remarks_prompt_no_statement(text):
    assert not list(lasting(SimpleNamespace(text=text)))


def test_only_later_messages_count_and_the_last_word_stands(mind):
    [origin] = wrote(mind, "I live in Oslo.")
    assert [(i.hypothesis, i.status, i.trials) for i in study(mind)] == [(OSLO, "open", ())]
    old = {"source": "chatgpt", "role": "user", "time": "1990-01-01T10:00:00"}
    mind.memories.add("I live in Oslo, by the sea.", "message", **old)
    study(mind)
    assert [(q.bearing, q.memory_id) for q in held(mind)[OSLO].quotes] == [("origin", origin.id)]
    wrote(mind, "Hello. I still live in Oslo.")
    assert [(i.status, i.trials[0].reply) for i in study(mind)] == [
        ("established", "I still live in Oslo.")
    ]
    wrote(mind, "I moved to Bergen.")
    assert [(i.hypothesis, i.status) for i in study(mind)] == [
        (OSLO, "refuted"),
        ("You live in Bergen", "open"),
    ]


def test_an_interest_has_to_be_come_back_to(mind):
    chat = mind.chats.create("baking")
    wrote(mind, "Is sourdough hard?", "Why is sourdough sour?", "Does sourdough keep?", chat=chat)
    study(mind)
    assert held(mind)[SOURDOUGH].belief.tally.graded == 0
    wrote(mind, "Can sourdough freeze?", "Which flour suits sourdough?")
    study(mind)
    assert held(mind)[SOURDOUGH].belief.status == "established"


def test_a_habit_is_a_rate_over_later_messages(mind):
    wrote(mind, *(f"{n} plus {n}, please" for n in range(13)), hour=7)
    study(mind)
    for habit in ("You usually say please or thanks", "You usually start chatting in the morning"):
        belief = held(mind)[habit].belief
        assert (belief.status, belief.tally.passes) == ("established", 8)


def test_it_is_off_until_switched_on(mind):
    wrote(mind, "I live in Oslo.")
    assert {i.subject for i in mind.inquire(5, limits=Limits())} == {"self"}
    mind.change_settings(know_user=True)
    assert [i.subject for i in mind.inquire(5, limits=Limits())][-1] == "user"


def test_other_speakers_and_closed_chats_are_not_read(mind):
    mind.memories.add("I live in Rome.", "message", source="jsonl", role="user", speaker="Ada")
    [message] = wrote(mind, "I live in Oslo.")
    assert [iteration.hypothesis for iteration in study(mind)] == [OSLO]
    with mind.record.write() as db:
        db.execute("UPDATE chats SET recallable = 0 WHERE id = ?", [message.chat_id])
    assert not held(mind)


def test_the_user_confirms_corrects_and_removes(mind):
    wrote(mind, "I live in Oslo.", "I have a dog.", "I play chess.")
    oslo, dog, chess = (iteration.belief.id for iteration in study(mind))
    findings = mind.findings("user")
    assert findings.confirm(oslo).grade == "told"
    findings.correct(dog, "I have a ferret")
    findings.correct(dog, "I have a parrot")
    assert [fact.text for fact in mind.memories.browse(kinds=["fact"])] == ["I have a parrot"]
    findings.remove(chess)
    wrote(mind, "I still live in Oslo.", "I play chess.")
    assert all(iteration.belief.id not in (oslo, dog, chess) for iteration in study(mind))
    assert "You play chess" not in held(mind)
    findings.remove(dog)
    assert not mind.memories.browse(kinds=["fact"])
    with pytest.raises(NosceError, match="was removed"):
        findings.confirm(dog)
    with pytest.raises(NosceError, match="no belief"):
        mind.findings("topic:bees").confirm(oslo)


def test_a_guess_never_reaches_chat(mind):
    wrote(mind, "Is sourdough hard?", "Can sourdough freeze?", "Which flour suits sourdough?")
    study(mind)
    for question in ("What do you know about me?", "Am I interested in sourdough?", "Who are you?"):
        assert "you are interested" not in mind.ask(question, private=True).prompt.lower()


def test_forgetting_any_quoted_message_takes_the_belief_until_all_are_back(mind):
    first, second = wrote(mind, "I have a parrot.", "Can my parrot eat grapes or figs?")
    study(mind)
    for message in (second, first):
        mind.memories.forget(message.id)
        assert "You have a parrot" not in held(mind)
    mind.memories.restore(second.id)
    assert "You have a parrot" not in held(mind)
    mind.memories.restore(first.id)
    assert held(mind)["You have a parrot"].belief.status == "established"


@pytest.mark.parametrize("whole_chat", [False, True])
def test_erasing_leaves_no_quote_on_the_disk(mind, home, whole_chat):
    messages = wrote(mind, *(f"{n} plus {n}" for n in range(6)), "Zanzibar")
    wrote(mind, *(f"{n} times {n}" for n in range(7)))
    study(mind)
    assert mind.record.value("SELECT count(*) FROM quotes WHERE text = 'Zanzibar'")
    if whole_chat:
        mind.memories.erase_chat(messages[-1].chat_id)
    else:
        mind.memories.erase(messages[-1].id)
    assert not any(b"Zanzibar" in file.read_bytes() for file in home.glob("record.sqlite*"))


def test_an_export_carries_quotes_topics_thoughts_and_the_constitution(mind, tmp_path):
    wrote(mind, "I live in Oslo.", "I moved to Bergen.")
    (tmp_path / "bees.txt").write_text("Bees have six legs.")
    mind.topics.add_files("insects", tmp_path / "bees.txt")
    study(mind)
    list(mind.think(2))
    mind.constitution.edit("I am curious.")
    mind.export(tmp_path / "all.zip")
    with Mind(tmp_path / "other") as other:
        assert not other.import_chats(tmp_path / "all.zip").skipped
        copied = contents(other.record)
        assert copied == contents(mind.record)
        assert all(copied[table] for table in ("quotes", "topic_documents", "constitutions"))
        assert other.constitution.text() == "I am curious."
        assert held(other).keys() == held(mind).keys()
