import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nosce.errors import NosceError
from nosce.memory.store import MAX_CHARACTERS


def texts(found):
    return [memory.text for memory in found]


def test_a_message_is_kept_word_for_word_with_its_origin(record, memories):
    chat = str(record.insert("chats", title="Fruit"))
    added = memories.add(
        "  Two\r\nlines\0 ",
        "message",
        source="import",
        source_id="m7",
        chat_id=chat,
        role="user",
        speaker="Ada",
        time="2024-03-01T10:00:00Z",
    )
    assert memories.get(added.id) == added
    assert (added.text, added.time) == ("  Two\r\nlines\0 ", "2024-03-01T10:00:00+00:00")
    assert (added.source, added.source_id, added.chat_id) == ("import", "m7", chat)
    assert (added.role, added.speaker) == ("user", "Ada")


@pytest.mark.parametrize("again", ["I like tea", "i  LIKE tea.", " I like\ntea !"])
def test_the_same_fact_twice_is_one_memory(memories, again):
    assert memories.add("I like tea") == memories.add(again)
    assert memories.count() == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [("I like tea", "I don't like tea"), ("I use C", "I use C#"), ("It is 1.5", "It is 15")],
)
def test_different_facts_are_two(memories, first, second):
    assert memories.add(first).id != memories.add(second).id


def test_messages_repeat_and_kinds_do_not_merge(memories):
    for kind in ("message", "message", "fact", "self"):
        memories.add("I like tea", kind)
    assert memories.count() == 4


def test_only_the_user_brings_a_forgotten_fact_back(memories):
    fact = memories.add("I like tea")
    memories.forget(fact.id)
    assert memories.add("I like tea", source="import").forgotten
    assert memories.add("I like tea") == fact


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": " \n"}, "blank"),
        ({"text": "x" * (MAX_CHARACTERS + 1)}, "1,000,001 characters"),
        ({"text": "caf\udce9"}, "character 4 is a lone surrogate"),
        ({"text": "x", "speaker": "\ud800"}, "lone surrogate"),
        ({"text": "x", "kind": "dream"}, "not a kind"),
        ({"text": "x", "time": "Tuesday"}, "ISO 8601"),
        ({"text": "x", "chat_id": "9"}, "no chat"),
    ],
)
def test_bad_input_is_refused_by_name(memories, arguments, cause):
    with pytest.raises(NosceError, match=cause):
        memories.add(**arguments)
    assert memories.count() == 0


@pytest.mark.parametrize("id", ["1", "", "-1", "1 OR 1", "9" * 30])
def test_an_unknown_id_is_an_error(memories, id):
    for action in (memories.get, memories.history, memories.forget, memories.restore):
        with pytest.raises(NosceError, match="no memory"):
            action(id)


def test_a_write_joins_the_callers_transaction(record, memories):
    def add_then_fail():
        with record.write():
            memories.add("I like tea")
            raise KeyError

    with pytest.raises(KeyError):
        add_then_fail()
    assert memories.count() == memories.count(containing="tea") == 0


def test_browsing_orders_by_the_instant_and_pages(memories):
    memories.add("second", time="2024-01-01T09:00:00+00:00")
    memories.add("first", "self", time="2024-01-01T12:00:00+09:00")
    memories.add("third")
    assert texts(memories.browse()) == ["third", "second", "first"]
    assert texts(memories.browse(oldest_first=True, offset=1, limit=1)) == ["second"]
    assert texts(memories.browse(kinds=["self"])) == ["first"]


def test_a_chat_keeps_its_order_when_the_clock_goes_back(record, memories):
    chat = str(record.insert("chats", title="Clock"))
    memories.add("question", "message", chat_id=chat, time="2024-01-02")
    memories.add("answer", "message", chat_id=chat, time="2024-01-01")
    memories.add("elsewhere", "message")
    assert texts(memories.browse(chat_id=chat, oldest_first=True)) == ["question", "answer"]


def test_search_holds_at_every_keystroke(memories):
    memories.add("Running generously happily")
    memories.add("Something else")
    typed = "running generously happily"
    assert {memories.count(containing=typed[:end]) for end in range(1, len(typed) + 1)} == {1}


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("It grows in caves", "cave growing"),
        ("I don't write C++", "don't C++"),
        ("Meet at the Café", "cafe"),
        ("Я живу в Москве", "МОСКВ"),
        ("我住在北京的胡同里", "北京"),
        ("我有一只猫", "猫"),
        ("昨日東京でラーメンを食べた", "ラーメン 東京"),
        ("新しいiPhoneを買った", "iphone"),
        ("मुझे किताब पसंद है", "किताब"),
        ("Good news 🎉", "🎉"),
        ("Opening. " + "Filler goes here. " * 100 + "Closing.", "opening closing"),
    ],
)
def test_keyword_search_finds(memories, text, typed):
    memories.add("京都の北にある unrelated")
    memories.add(text)
    assert texts(memories.browse(containing=typed)) == [text]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=st.text(min_size=1).filter(str.strip) | st.sampled_from(['a" OR b', "NEAR(", "x:*"]))
def test_any_text_finds_itself(memories, text):
    added = memories.add(text, "message")
    assert added in memories.browse(containing=text)


def test_an_edit_replaces_the_keywords_and_keeps_the_history(record, memories):
    fact = memories.add("I live in Oslo")
    memories.edit(fact.id, "I live in Rome")
    memories.edit(fact.id, "I live in Bern", keep_history=False)
    assert memories.edit(fact.id, "I live in Lima") == memories.get(fact.id)
    assert texts(memories.history(fact.id)) == ["I live in Oslo", "I live in Bern"]
    assert [memories.count(containing=city) for city in ("oslo", "lima")] == [0, 1]
    assert memories.add("i live in lima").id == fact.id
    for index in ("keywords", "spellings"):
        record.all(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")


def test_neither_an_edit_nor_a_restore_makes_a_duplicate(memories):
    tea, coffee = memories.add("I like tea"), memories.add("I like coffee")
    with pytest.raises(NosceError, match=f"Memory {tea.id} already says"):
        memories.edit(coffee.id, "I like tea.")
    memories.forget(tea.id)
    memories.edit(coffee.id, "I like tea.")
    with pytest.raises(NosceError, match=f"Memory {coffee.id} already says"):
        memories.restore(tea.id)


def test_forgetting_reaches_derived_text_that_repeats_it(memories):
    fact = memories.add("A blorf is a purple fruit that grows in caves")
    reply = memories.add("Blorfs grow in caves.", "message", derived_from=[fact.id])
    aside = memories.add("Seven eights are 56.", "message", derived_from=[fact.id])
    summary = memories.add("We spoke of the purple blorf.", "summary", derived_from=[reply.id])
    expected = [fact.id, reply.id, summary.id]

    assert [memory.id for memory in memories.reach(fact.id)] == expected
    assert memories.count() == 4
    assert memories.forget(fact.id) == [memories.get(id) for id in expected]
    assert memories.browse() == [aside]
    assert memories.count(forgotten=True, containing="blorf") == 3
    assert memories.restore(fact.id) == [fact, reply, summary]


def test_forgetting_reaches_a_repeat_of_an_earlier_wording(memories):
    fact = memories.add("My dog is called Rex")
    reply = memories.add("Rex.", "message", derived_from=[fact.id])
    memories.edit(fact.id, "I have no pets")
    assert [memory.id for memory in memories.forget(fact.id)] == [fact.id, reply.id]


def test_restoring_leaves_what_was_forgotten_on_its_own(memories):
    fact = memories.add("My dog is called Rex")
    reply = memories.add("Your dog is Rex.", "message", derived_from=[fact.id])
    memories.forget(reply.id)
    memories.forget(fact.id)
    assert memories.restore(fact.id) == [fact]


def test_deleting_a_row_leaves_nothing_of_it(record, memories):
    fact = memories.add("I live in Oslo")
    memories.edit(fact.id, "I live in Lima")
    with record.write() as db:
        db.execute("DELETE FROM memories")
    for table in ("revisions", "passages", "passages_to_embed", "keywords('lima')"):
        assert record.value(f"SELECT count(*) FROM {table}") == 0


def test_search_finds_other_forms_of_a_word_and_not_its_lookalikes(memories):
    kin = [
        *(("allergy", "allergic"), ("diabetes", "diabetic"), ("pregnant", "pregnancy")),
        *(("Italy", "Italian"), ("Canada", "Canadian"), ("asthma", "asthmatic")),
        *(("epilepsy", "epileptic"), ("therapy", "therapist")),
    ]
    strangers = "car carpet plane planet start startle contract contrast italic allegory"
    families = [*kin, *((word,) for word in strangers.split())]
    with memories.record.write():
        for word in (word for family in families for word in family):
            memories.add(f"{word} here")
    for family in families:
        for word in family:
            found = texts(memories.browse(containing=f"{word} here", oldest_first=True))
            assert found == [f"{each} here" for each in family]
    assert memories.count(containing="allergies") == 2
