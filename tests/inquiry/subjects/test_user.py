import threading

import pytest

from nosce.errors import NosceError
from nosce.inquiry import Limits, Spent, Waiting
from nosce.inquiry.journal import Journal, Proposal
from nosce.inquiry.subjects import Quote, UserSubject
from nosce.inquiry.subjects.persons import addressed, as_the_user
from nosce.inquiry.subjects.quotes import Conjecture, QuoteTrial
from nosce.memory import Encoder
from nosce.mind import Mind
from support.records import contents
from support.subjects import guesser, held, wrote

OSLO, SOURDOUGH = "You live in Oslo", "You are interested in sourdough"
BAKING = ("Is sourdough hard to make?", "Can I freeze sourdough?", "Which flour suits sourdough?")
PEANUTS = "I am allergic to peanuts."
RETRACTION = "Please forget that I am allergic to peanuts."


@pytest.fixture
def mind(open_mind, engine):
    engine.reply = guesser()
    return open_mind(wait_for_encoder=False)


def study(mind, **options):
    return list(mind.inquire(30, subject="user", **options))


def bearings(mind, guess):
    return [quote.bearing for quote in held(mind)[guess].quotes]


def profile(mind):
    return [entry.text for entry in mind.profile.entries()]


@pytest.mark.parametrize(
    ("said", "guess"),
    [
        ("My sister lives in Oslo.", "Your sister lives in Oslo"),
        ("hey, so im Marta, my kid is 6", "“hey, so im Marta, my kid is 6” is true of you"),
        ("Ich wohne in Köln.", "“Ich wohne in Köln” is true of you"),
        ("Me llamo Ana", "“Me llamo Ana” is true of you"),
        ("I really am vegan", "“I really am vegan” is true of you"),
    ],
)
def test_what_cannot_be_turned_is_quoted(said, guess):
    assert addressed(said) == guess


@pytest.mark.parametrize(
    ("given", "own"),
    [
        ("you are proud of your dog", "I am proud of my dog"),
        ("The user teaches maths", "I teach maths"),
        ("the user's dog is old", "My dog is old"),
        ("I want you to be brief", "I want you to be brief"),
    ],
)
def test_a_guess_may_be_given_in_any_person(given, own):
    assert as_the_user(given) == own


def test_only_later_messages_count_and_the_last_word_stands(mind):
    wrote(mind, "I live in Oslo.")
    assert [(i.hypothesis, i.status, i.trials) for i in study(mind)] == [(OSLO, "open", ())]
    old = {"source": "chatgpt", "role": "user", "time": "1990-01-01T10:00:00"}
    mind.memories.add("I live in Oslo.", "message", **old)
    wrote(mind, "Hello. I still live in Oslo.", "Translate into French: I live in Rome.")
    assert [(i.status, [t.reply for t in i.trials]) for i in study(mind)] == [
        ("established", ["I still live in Oslo."])
    ]
    wrote(mind, "We have just moved to Bergen.")
    assert [(i.hypothesis, i.status) for i in study(mind)[:2]] == [
        (OSLO, "refuted"),
        ("You have just moved to Bergen", "open"),
    ]
    [given] = study(mind, hypothesis="you live in Oslo")
    assert given.belief.id == held(mind)[OSLO].belief.id
    with pytest.raises(NosceError, match="Say it of yourself"):
        study(mind, hypothesis="Bees have six legs")


def test_a_retraction_tells_against_the_guess_that_it_means(mind):
    wrote(mind, "I am allergic to shellfish.", PEANUTS, RETRACTION)
    wrote(mind, "I live in Oslo.", "Forget that, please.", chat=mind.chats.create(None))
    study(mind)
    assert bearings(mind, "You are allergic to shellfish") == ["origin"]
    for guess in ("You are allergic to peanuts", OSLO):
        assert bearings(mind, guess) == ["origin", "against"]


def test_a_role_play_prompts_no_guess(mind):
    scene = "Let's role-play. You are an innkeeper, and I am a traveller."
    wrote(mind, scene, "I live in Oslo.", chat=mind.chats.create(None))
    assert not study(mind)


def test_an_interest_is_a_subject_that_several_chats_come_back_to(mind):
    def interests():
        study(mind)
        return {guess for guess in held(mind) if "interested" in guess}

    wrote(mind, *BAKING, chat=mind.chats.create(None))
    pairs = ("a frog and a toad", "RAM and storage", "a loan and a lease")
    wrote(mind, *(f"What is the difference between {pair}?" for pair in pairs))
    assert not interests()
    wrote(mind, "Why is sourdough sour?", "How long does sourdough keep?")
    assert interests() == {SOURDOUGH}
    assert bearings(mind, SOURDOUGH) == ["origin", "for", "for"]
    assert "interested in" not in mind.ask("What do you know about me?", private=True).prompt
    mind.findings("user").confirm(held(mind)[SOURDOUGH].belief.id)
    assert "interested in sourdough" in mind.ask("Hello", private=True).prompt


def test_beliefs_of_the_first_release_are_tested_and_lose_a_retraction_as_support(mind):
    findings = mind.findings("user")
    journal = Journal(mind.record, findings)

    def store(text, by, about, origin, *support):
        guess = Conjecture.of(text, by, about, Quote.of(origin, origin.text, "origin"))
        trials = [QuoteTrial.of(guess, Quote.of(each, each.text, "for")) for each in support]
        proposal = Proposal(guess, "planner", text)
        journal.finish(journal.begin(proposal, 0.5), proposal, trials, None, True, 0)

    allergy = "You are allergic to peanuts"
    store(allergy, "statement", PEANUTS[:-1], *wrote(mind, PEANUTS, RETRACTION))
    store(SOURDOUGH, "interest", "sourdough", wrote(mind, *BAKING)[0])
    study(mind)
    assert bearings(mind, allergy) == ["origin", "against"]
    assert bearings(mind, SOURDOUGH) == ["origin", "for", "for"]
    assert not UserSubject(findings).evidence(Conjecture.of("You nap", "habit", "naps"))


def test_a_habit_is_a_rate_over_later_messages(mind):
    wrote(mind, *(f"{n} plus {n}, please" for n in range(13)), hour=7)
    study(mind)
    for habit in ("You usually say please or thanks", "You usually start chatting in the morning"):
        belief = held(mind)[habit].belief
        assert (belief.status, belief.tally.passes) == ("established", 8)


def test_it_is_off_until_switched_on(mind):
    wrote(mind, "I live in Oslo.")
    mind.recall.warm_up()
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


def test_it_waits_for_the_encoder_unless_it_is_unattended(home, engine, small_model, tmp_path):
    broken = Encoder(tmp_path, str(tmp_path / "no encoder"))
    with Mind(home, small_model.name, encoder=broken, make_engine=lambda *_: engine) as mind:
        wrote(mind, "I live in Oslo.")
        events, cancel = [], threading.Event()
        assert not study(mind, limits=Limits(), on_event=events.append)
        assert isinstance(events[-1], Spent)

        def stop(event):
            if isinstance(event, Waiting):
                cancel.set()

        with broken._lock:  # It is slow to start.
            assert not study(mind, on_event=stop, cancel=cancel)
        with pytest.raises(NosceError, match=r"needs the memory encoder.*no encoder"):
            study(mind)


def test_the_profile_follows_what_the_user_confirms_corrects_and_removes(mind):
    said = wrote(mind, "I live in Oslo.", "I have a dog.", "I play chess.")
    oslo, dog, chess = (iteration.belief.id for iteration in study(mind))
    findings = mind.findings("user")
    assert not profile(mind)
    mind.profile.add("I have a dog")
    assert {findings.confirm(id).grade for id in (oslo, oslo, dog)} == {"told"}
    assert sorted(profile(mind)) == ["I have a dog", "I live in Oslo."]
    assert said[0] in [entry.source for entry in mind.profile.entries()]
    for text in ("I have a parrot", "I have a ferret", "You have a parrot"):
        findings.correct(dog, text)
    findings.confirm(dog)
    assert profile(mind) == ["I live in Oslo.", "I have a parrot"]
    for id in (oslo, dog, chess):
        findings.remove(id)
    assert not mind.profile.all()
    assert [fact.text for fact in mind.memories.browse(kinds=["fact"])] == ["I have a dog"]
    wrote(mind, "I still play chess.")
    assert not study(mind)
    with pytest.raises(NosceError, match="was removed"):
        findings.confirm(dog)
    with pytest.raises(NosceError, match="no belief"):
        mind.findings("topic:bees").confirm(oslo)


def test_a_guess_from_no_message_can_be_confirmed_and_removed(mind):
    [iteration] = study(mind, hypothesis="I live in Oslo")
    mind.findings("user").confirm(iteration.belief.id)
    assert profile(mind) == ["I live in Oslo"]
    mind.findings("user").remove(iteration.belief.id)
    assert not profile(mind)
    assert not mind.memories.browse(kinds=["fact"])


def test_forgetting_any_quoted_message_takes_the_belief_until_all_are_back(mind):
    first, second = wrote(mind, "I have a parrot.", "I still have a parrot.")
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
