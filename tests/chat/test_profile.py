import json
import random
import threading
from itertools import pairwise

import pytest

from nosce.answering.restating import TASK, restated
from nosce.errors import Cancelled, NosceError
from nosce.inquiry.tasks import TASKS
from nosce.mind import Mind
from support.records import contents

OSLO, BERGEN = "I live in Oslo.", "I moved to Bergen last week."
NUTS, PRAWNS = "I am allergic to peanuts.", "I am allergic to shellfish."
SHORT = "From now on, keep your answers short."
ORDER = "going to a thai place tonight, what should I order?"


def held(mind):
    return [entry.text for entry in mind.profile.entries()]


def tell(mind, *texts, **options):
    return [mind.ask(text, **options) for text in texts][-1]


def last(engine):
    """The system message and the user's turn."""
    system, *_, turn = engine.requests[-1].messages
    return system.content, turn.content


def imported(mind, tmp_path, *texts):
    chats = (
        {"messages": [{"role": "user", "content": text, "time": f"2020-01-0{day}T10:00:00"}]}
        for day, text in enumerate(texts, 1)
    )
    (path := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, chats)))
    mind.import_chats(path)


def test_every_prompt_holds_it_and_what_bears_is_repeated(mind, engine):
    told = tell(mind, "My brother is a pilot.", SHORT, PRAWNS)
    [entry] = told.news.remembered
    assert (entry.text, entry.source.id) == (PRAWNS, told.question_id)
    assert mind.chats.reply(mind.memories.get(told.id)).news == told.news
    reply = mind.ask(ORDER)
    system, turn = last(engine)
    assert all(text in system for text in held(mind))
    assert (PRAWNS in turn, SHORT in turn, "pilot" in turn) == (True, True, False)
    assert {memory.text for memory in reply.recalled} == {*held(mind)}
    assert entry.source not in reply.standing
    assert PRAWNS not in mind.ask(ORDER, plain=True).prompt
    mind.ask(OSLO)
    assert [SHORT in part for part in last(engine)] == [True, False]


def test_a_sentence_that_runs_on_is_taken_whole(mind):
    told = "the young lad is off to college so it's only myself and Marek for the milking now "
    tell(mind, told := told + "he's the farmhand six years with us and never once late")
    assert held(mind) == [told]


def test_only_what_users_state_of_themselves_is_taken(mind, engine):
    engine.reply = lambda _: "I live in Lima."
    tell(
        mind,
        "Am I allergic to peanuts?",
        "Translate into French: I live in Paris and I have two daughters.",
        'My friend wrote "I am a nurse and I live in Leeds" on her form, what does nurse mean?',
        "tidy this up, its not mine: I am Dougal Pratt, aged 31, and have a son named Kip",
        "I've trained a predictor on several datasets. How do I plot its forecasts?",
        "The capital of Mali is Bamako.",
        "I had a sandwich for lunch.",
        "For this chat you are Pierre, a French tutor. Always reply in French.",
    )
    mind.ask(OSLO, private=True)
    mind.ask(OSLO, mind.ask("Let's role-play: you are a customs officer.").chat_id)
    assert held(mind) == []
    tell(mind, "I'm vegan, what can I cook tonight?", NUTS, NUTS)
    assert held(mind) == ["I'm vegan", NUTS]
    mind.change_settings(learn_profile=False)
    assert not mind.ask(OSLO).news.remembered
    assert NUTS in last(engine)[0]


def test_a_wish_may_quote_and_a_fact_may_come_in_an_anecdote(mind):
    wish = 'please every time finish with one "Word of the day" so i improve my english'
    story = "omg my gecko Noodle got out during a zoom tutorial and walked across the keyboard."
    tell(mind, wish, f"{story} is it bad if they lick a laptop")
    assert [(e.text, e.wish) for e in mind.profile.entries()] == [(wish, True), (story, False)]


def test_a_change_is_shown_and_can_be_undone(mind, engine):
    tell(mind, OSLO, "I moved to Python 3.12", NUTS, PRAWNS, "I have a cat", "I have a dog")
    assert {OSLO, NUTS, PRAWNS, "I have a cat", "I have a dog"} <= {*held(mind)}
    moved = mind.ask(BERGEN)
    assert [entry.text for entry in moved.news.replaced] == [OSLO]
    mind.ask("Where do I live?", private=True)
    assert OSLO not in "".join(last(engine))
    mind.ask("Where did I live before?", private=True)
    _, turn = last(engine)
    assert turn.index(f'(no longer true): "{OSLO}"') < turn.index(BERGEN)
    assert turn.count("My latest update") == turn.count(f'update, today: "{BERGEN}"')
    with pytest.raises(NosceError, match="is replaced"):
        mind.profile.move(moved.news.replaced[0].id, 0)
    mind.memories.forget(moved.question_id)
    assert OSLO in held(mind)
    mind.memories.restore(moved.question_id)
    assert OSLO not in held(mind)
    mind.profile.undo(moved.question_id)
    assert (OSLO in held(mind), BERGEN in held(mind)) == (True, False)


def test_in_doubt_both_stand_and_the_later_is_called_the_update(mind, engine):
    ludlow, tenbury = "I live in Ludlow with my cat.", "The house is sold, I've moved to Tenbury."
    mind.profile.pin(mind.ask(ludlow).news.remembered[0].id)
    mind.ask(tenbury)
    mind.ask("Where do I live?", private=True)
    assert f'I said today: "{ludlow}"\n- My latest update, today: "{tenbury}"' in last(engine)[1]


def test_a_request_to_forget_sets_aside_until_it_is_confirmed(mind):
    told = tell(mind, PRAWNS, f"{NUTS} My sister is called Ann.")
    asked = mind.ask("please forget that I'm allergic to peanuts, that was a mistake")
    assert asked.news.to_forget == (NUTS,)
    reach = {memory.id for memory in mind.profile.retractions.reach(asked.question_id)}
    assert reach == {told.question_id, told.id, asked.question_id, asked.id}
    assert not mind.memories.browse(forgotten=True)
    assert "peanuts" not in mind.ask("What am I allergic to?", private=True).prompt
    mind.profile.retractions.keep(asked.question_id)
    assert NUTS in held(mind)
    again = mind.ask("Forget that I am allergic to peanuts.")
    mind.profile.forget(again.question_id)
    assert mind.memories.count(containing="peanuts") == 0
    assert held(mind) == [PRAWNS, "My sister is called Ann."]
    with pytest.raises(NosceError, match="No request to forget"):
        mind.profile.forget(again.question_id)
    assert "nothing like that" in mind.ask("Forget that I play the tuba.").notice


def test_a_sentence_of_two_facts_loses_only_the_one_that_is_meant(mind):
    cook = "from Recife but now 3 years in Dublin, i work line cook in a place called The Hen."
    tell(mind, cook, "i finished in The Hen, since monday i am sous chef at Hotel Ardmore.")
    assert any("Recife" in text for text in held(mind))
    mind.ask("I speak Norwegian from my mother and also Finnish")
    asked = mind.ask("Please disregard what I said about Finnish.")
    assert asked.news.to_forget == ("also Finnish",)
    mind.profile.forget(asked.question_id)
    prompt = mind.ask("Which languages do I speak?", private=True).prompt
    assert ("Norwegian" in prompt, "Finnish" in prompt) == (True, False)


def test_the_head_of_a_chat_stays_until_an_entry_is_withdrawn(mind, engine):
    tell(mind, OSLO, NUTS)
    chat, head = mind.ask("Tell me a joke.").chat_id, last(engine)[0]
    tell(mind, BERGEN, "I have a dog", chat_id=chat)
    mind.ask("My brother is a pilot.")
    mind.read_ahead(chat)
    mind.ask("Tell me another.", chat)
    assert last(engine)[0] == head == engine.read[-1][0].content
    assert "pilot" in last(engine)[1]
    mind.profile.remove(next(e.id for e in mind.profile.entries() if e.text == NUTS))
    mind.ask("And one more.", chat)
    assert NUTS not in last(engine)[0]


def test_the_user_edits_orders_pins_and_removes(mind, engine):
    profile = mind.profile
    [oslo] = mind.ask(OSLO).news.remembered
    nuts, code = profile.add(NUTS), mind.memories.pin(mind.memories.add("The gate code is 41").id)
    assert held(mind) == [code.text, OSLO, NUTS]
    profile.move(nuts.id, 1)
    profile.edit(oslo.id, "I live in Tromsø")
    assert held(mind) == [code.text, NUTS, "I live in Tromsø"]
    mind.ask("Where do I live?", private=True)
    assert "Oslo" not in "".join(last(engine))
    assert "Tromsø" in last(engine)[1]
    profile.pin(oslo.id)
    profile.remove(profile.entries()[0].id)
    assert held(mind) == ["I live in Tromsø", NUTS]
    for bad in ("", " ", "x" * 401):
        with pytest.raises(NosceError, match="An entry is a sentence"):
            profile.edit(nuts.id, bad)
    with pytest.raises(NosceError, match="no entry"):
        profile.remove("99")


def test_it_follows_its_sources(mind, home):
    fact, told = mind.memories.add(NUTS), mind.ask(OSLO)
    assert held(mind) == [NUTS, OSLO]
    mind.memories.edit(told.question_id, "I live in Zanzibar.")
    mind.memories.forget(fact.id)
    mind.update_profile()
    assert held(mind) == ["I live in Zanzibar."]
    edited = mind.ask("I live in Timbuktu.", replacing=told.question_id)
    assert "Zanzibar" not in edited.prompt
    mind.ask("Tell me a joke.")
    mind.memories.erase(edited.question_id)
    assert held(mind) == []
    assert not any(b"Timbuktu" in file.read_bytes() for file in home.glob("record.sqlite*"))


def test_what_does_not_fit_is_said_and_can_still_be_recalled(mind, engine):
    for n in range(60):
        mind.profile.add(f"My cousin number {n} lives far away, " + "far away, " * 5)
    mind.profile.add(PRAWNS)
    assert "of your profile did not fit" in mind.ask(ORDER, private=True).notice
    assert [PRAWNS in part for part in last(engine)] == [False, True]
    assert mind.ask("word " * 2_900, private=True).text


def test_earlier_chats_are_read_for_review(mind, tmp_path):
    imported(mind, tmp_path, OSLO, "Who wrote Emma?", NUTS, BERGEN)

    def stop(progress):
        if progress.done == 2 and progress.total == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        mind.read_chats_for_profile(stop)
    assert len(mind.profile.unread()) == 2
    nuts, bergen = mind.read_chats_for_profile()
    assert (nuts.text, bergen.text, held(mind)) == (NUTS, BERGEN, [])
    mind.profile.restore(bergen.id)
    mind.profile.remove(nuts.id)
    assert (mind.read_chats_for_profile(), held(mind)) == ([], [BERGEN])


def test_an_export_carries_it_once(mind, tmp_path):
    tell(mind, OSLO, BERGEN, NUTS, "Forget that I am allergic to peanuts.")
    mind.export(tmp_path / "all.zip")
    with Mind(tmp_path / "other") as other:
        assert not other.import_chats(tmp_path / "all.zip").skipped
        assert contents(other.record) == contents(mind.record)
        assert [e.standing for e in other.profile.all()] == ["replaced", "held", "retracted"]
    mind.profile.edit(mind.profile.entries()[0].id, "I live in Bergen.")
    mind.profile.undo(mind.profile.all()[0].source.id)
    before = mind.profile.all()
    mind.import_chats(tmp_path / "all.zip")
    assert mind.profile.all() == before


@pytest.mark.parametrize(
    ("reply", "faithful"),
    [
        ("I am Marta.\nI am a nurse in Leeds.\nI don't drive.", True),
        ("I am Marta.\nI am a nurse in York.\nI don't drive.", False),
        ("I am Marta.\nI am a nurse in Leeds.\nI drive.", False),
        ("I am Marta.\nI don't drive.", False),
        ("I am Marta, 41.\nI am a nurse in Leeds.\nI don't drive.", False),
        ("I am a welder in Tartu.", False),
        ("Nice to meet you, Marta! Leeds is not far for a nurse to drive.", False),
    ],
)
def test_a_wording_is_checked_against_its_source(reply, faithful):
    assert bool(restated(reply, "so im Marta, nurse in Leeds, dont drive")) is faithful


def test_the_task_wants_each_fact_apart_and_with_its_own_value():
    rng, task = random.Random(0), TASKS[TASK]
    items = [task.item(task.default, rng) for _ in range(80)]
    for item, other in pairwise(items):
        assert item.grade(item.expected, True), item
        assert not item.grade(other.expected, True)
        assert not item.grade(item.checker.said, True)


def test_the_model_words_entries_once_it_is_measured_to_be_faithful(mind, engine, monkeypatch):
    said, worded = "ok so my sister Ann is a pilot in Cork", "My sister Ann is a pilot in Cork."
    tell(mind, said, OSLO)
    engine.reply = lambda _: worded
    mind.word_profile()
    assert held(mind) == [said, OSLO]
    with monkeypatch.context() as patch:
        patch.setattr("nosce.inquiry.tasks.restating.Restated.grade", lambda *_: True)
        list(mind.inquire(8, hypothesis="I can reliably restate facts faithfully"))
    (stopped := threading.Event()).set()
    mind.word_profile(stopped)
    assert held(mind) == [said, OSLO]
    mind.word_profile()
    assert held(mind) == [worded, OSLO]
