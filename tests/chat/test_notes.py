from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.answering import sentences
from nosce.answering.prompt import with_notes
from nosce.chat.notes import Lookup, clock, gather_notes
from nosce.chat.reading import Reader
from nosce.memory import Memories, Recall
from nosce.paths import models_dir
from nosce.text.dates import find_period

BLORF = "A blorf is a purple fruit that grows in caves."
FRIDAY = date(2026, 3, 13)


class Home:
    def __init__(self, record, memories, recall):
        self.record, self.memories, self.recall = record, memories, recall

    def chat(self, *turns, days_ago=0, source="chat", speakers=(None, None), recallable=True):
        """Turns by the user and the assistant in alternation."""
        time = (datetime.now() - timedelta(days_ago)).isoformat()
        with self.record.write():
            chat = str(self.record.insert("chats", recallable=recallable))
            return [
                self.memories.add(
                    text,
                    "message",
                    source=source,
                    chat_id=chat,
                    role=("user", "assistant")[turn % 2],
                    speaker=speakers[turn % 2],
                    time=time,
                )
                for turn, text in enumerate(turns)
            ]

    def notes(self, message, in_view=(), exclude=(), wait=True):
        reader = Reader.of(self.recall) if wait else Reader.at_hand(self.recall)
        parts = (message, reader.read(message), in_view, self.recall, self.memories)
        return gather_notes(Lookup(*parts, exclude=exclude, wait=wait), [])

    def recalled(self, message, **options):
        return [note.memory for note in self.notes(message, **options) if note.memory]

    def read(self, message, **options):
        return "\n".join(note.text for note in self.notes(message, **options))


@pytest.fixture
def past(record, encoder):
    memories = Memories(record)
    recall = Recall(record, memories, models_dir(), encoder)
    yield Home(record, memories, recall)
    recall.close()


def test_earlier_questions_replies_and_parts_are_not_knowledge(past):
    for country in ("Chile", "Peru", "Kenya"):
        past.chat(f"What is the capital of {country}?", f"The capital of {country} is Quito.")
        past.chat(f"whats the capital of {country}", "Quito")
    past.chat("Pretend you are a pirate captain.", "Arr.", "The capital of Peru is Skull Bay.")
    for kind in ("thought", "self", "belief"):
        past.memories.add("The capital of Peru is on my mind", kind)
    past.memories.add("My cat is called Felix")
    for message in ("What is the capital of Peru?", "What is 41 + 17?", "Thanks!"):
        assert past.notes(message) == [], message


def test_each_note_has_its_origin_and_its_date(past):
    past.chat("I keep a kayak in the shed.", speakers=("Ada", "Ben"), source="x", days_ago=40)
    past.memories.add("# House\n\n## Boiler\n\nEvery May.", "document", speaker="house.md")
    past.memories.add("They planned a trip.", "summary", source="chat")
    day = clock.short(date.today() - timedelta(40))
    for message, first in {
        "Where does Ada keep her kayak?": f'Ada said on {day}: "I keep a kayak in the shed."',
        "When is the boiler serviced?": 'From the file house.md (House > Boiler): "Every May."',
        "Who planned a trip?": 'You summarised a chat today: "They planned a trip."',
    }.items():
        assert past.notes(message)[0].text == first


def test_hits_come_in_the_rankers_order_and_need_no_shared_word(past):
    said = ["I adopted a greyhound.", "Lovely!", "My beagle is jealous.", "I bought a tent."]
    turns = past.chat(*said, speakers=("Ada", "Ben"), source="x")
    asked = "Which dogs does Ada own?"
    recalled = past.recalled(asked)
    assert {turns[0], turns[2]} <= set(recalled)
    assert recalled == [hit.memory for hit in past.recall.search(asked) if hit.memory in recalled]


def test_the_room_for_notes_grows_with_the_context(mind, engine):
    with mind.record.write():
        for n in range(40):
            text = f"I hiked trail number {n} with my sister, " + "and on we went, " * 10
            mind.memories.add(text, "message", source="x", role="user", speaker="Ada")
    counts = []
    for context in (1024, 4096):
        engine.info = replace(engine.info, context=context)
        reply = mind.ask("Which trails did Ada hike?", private=True)
        assert all(memory.text.strip() in reply.prompt for memory in reply.recalled)
        assert reply.prompt.count("Ada said") == len(reply.recalled)
        counts.append(len(reply.recalled))
    assert 0 < 2 * counts[0] < counts[1]


@pytest.mark.parametrize(
    ("source", "label"), [("chat", "You replied"), ("chatgpt", "Another assistant replied")]
)
def test_a_reply_is_recalled_only_as_what_was_said(past, source, label):
    past.chat("Recommend a novel about the sea.", "Try Moby-Dick.", source=source, days_ago=1)
    assert past.notes("Is Moby-Dick a novel about the sea?") == []
    assert past.read("Which novel did you recommend?").splitlines() == [
        'I said yesterday: "Recommend a novel about the sea."',
        f'{label} yesterday: "Try Moby-Dick."',
    ]


@pytest.mark.parametrize(
    ("said", "turned"),
    [
        ("I’m sure I was told my PIN", "You're sure you were told your PIN"),
        ("We left the US. Our son joined us", "You left the US. Your son joined you"),
        ("I study World War I at me@i.org", "You study World War I at me@i.org"),
        ("I told you my plan", None),
        ('My motto is "I can"', None),
        ("The sky is blue", None),
    ],
)
def test_second_person(said, turned):
    assert sentences.second_person(said) == turned


def test_a_question_about_the_model_gets_nothing_of_the_users_life(past):
    for fact in ("My name is Tomas", "I had eggs for breakfast", "My favourite colour is red"):
        past.memories.pin(past.memories.add(fact).id)
    for asked in (
        "What's your name?",
        "What did you have for breakfast?",
        "Your favourite colour?",
    ):
        assert past.notes(asked) == []
    assert "Tomas" in past.read("Do you remember my name?")


def test_a_follow_up_is_looked_up_with_the_turn_before(past):
    blorf = past.memories.add(BLORF)
    past.memories.add("Mint grows in pots.")
    in_view = past.chat("What is a blorf?", "A fruit.", "Is it sweet?", "Yes.")
    assert past.recalled("And where does it grow?", in_view=in_view)[0] == blorf
    assert past.recalled("How do I reverse a list in Python?", in_view=in_view) == []


def test_a_short_answer_comes_with_its_question(past):
    _, asked, answered = past.chat("Hello", "What is your dog's name?", "Bruno")
    assert past.recalled("What's my dog's name?") == [asked, answered]


def test_keywords_carry_on_without_the_encoder(past, tmp_path):
    past.recall = Recall(past.record, past.memories, tmp_path / "no encoder")
    told, _ = past.chat(BLORF, "A blorf grows on trees.")
    past.chat("Where does a blorf grow best?")
    assert past.recalled("Where does a blorf grow?", wait=False) == [told]


def test_what_was_told_in_passing_is_found_without_the_request_beside_it(past):
    past.chat("How do I get mud out of a rug? Admiral, my Burmese, dragged half the garden in.")
    past.chat("missed badminton today because my brother rang, and im the team captain")
    past.chat("What is the most popular sport in India?")
    past.chat('Fix this bio for a client: "I am Greg, I play golf and I keep two poodles."')
    sport, pet = past.read("what sport do i play"), past.read("What is my pet called?")
    assert ("badminton" in sport, "Admiral" in pet) == (True, True)
    assert [word for word in ("mud", "India", "Greg") if word in sport + pet] == []
    assert past.recalled("Who wrote Middlemarch?") == []


def test_nothing_found_is_told_to_the_model_and_not_dictated(mind, engine):
    reply = mind.ask("What is my blood type?")
    assert "nothing on this was found" in reply.prompt
    assert (reply.text, reply.aids, engine.requests[0].prefill) == (engine.reply(None), (), "")


def test_a_period_gathers_its_chats_or_says_there_were_none(past):
    [tax] = past.chat("How do I file a tax return?", days_ago=2)
    bread, _ = past.chat("How do I bake bread?", "With flour.", days_ago=1)
    asked, answered = past.chat("What did we talk about?", "Nothing.", days_ago=1)
    with past.record.write():
        labels = dict.fromkeys(("model", "owner", "prompt", "finish", "strategy", "source"), "")
        past.record.insert(
            "replies", memory_id=int(answered.id), question_id=int(asked.id), about="past", **labels
        )
    yesterday = past.recalled("What did we talk about yesterday?")
    assert bread in yesterday
    assert {tax, asked, answered}.isdisjoint(yesterday)
    assert bread in past.recalled("What did we discuss last time?")
    assert past.recalled(f"What did we talk about on {tax.time[:10]}?") == [tax]
    assert past.read("What did we talk about today?") == "No conversation was found today."
    assert past.recalled("When did I ask you about tax?")[0] == tax


def test_what_is_kept_out_of_recall_stays_out_of_every_look_up(past):
    past.chat("I live in Oslo.", recallable=False)
    [excluded], [forgotten] = past.chat("I live in Lima."), past.chat("I live in Cork.")
    past.memories.forget(forgotten.id)
    for message in ("Where do I live?", "Who am I?", "What did we talk about today?"):
        assert past.recalled(message, exclude=[excluded.id]) == []


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("on Monday", "2026-03-09", "2026-03-09"),
        ("last Friday", "2026-03-06", "2026-03-06"),
        ("the day before yesterday", "2026-03-11", "2026-03-11"),
        ("three days ago", "2026-03-10", "2026-03-10"),
        ("last week", "2026-03-02", "2026-03-08"),
        ("at the weekend", "2026-03-07", "2026-03-08"),
        ("last month", "2026-02-01", "2026-02-28"),
        ("on Tuesday 3rd March", "2026-03-03", "2026-03-03"),
        ("on Dec 24", "2025-12-24", "2025-12-24"),
        ("in June 2024", "2024-06-01", "2024-06-30"),
    ],
)
def test_periods(words, first, last):
    period = find_period(f"What did we talk about {words}?", FRIDAY)
    assert (str(period.first), str(period.last)) == (first, last)


def test_the_date_is_given_only_where_it_is_needed(past):
    today = clock.spell(date.today())
    for message in ("What day is it?", "How many days until Easter?", "What time is it?"):
        [note] = past.notes(message)
        assert (note.memory, today in note.text) == (None, True)
    for message in ("I am tired today.", "If today is Monday, what day is tomorrow?"):
        assert past.notes(message) == []
    past.chat("I see the dentist tomorrow.", days_ago=1)
    assert f"dentist on {today} (today)" in past.read("When do I see the dentist?")


@pytest.mark.parametrize("message", ["And where does it grow?", "I ate a {blorf}.\n\n  Yum "])
def test_a_message_stays_as_typed_beside_notes(message):
    assert with_notes(message, []) == message
    assert with_notes(message, [BLORF], "first").endswith(message)
    assert with_notes(message, [BLORF]).startswith(message)


def test_notes_lead_only_where_a_memory_is_what_is_asked_for(mind):
    mind.memories.add("My blood type is AB")
    assert mind.ask("What is my blood type?").prompt.endswith("What is my blood type?\n")
    mind.memories.add(BLORF)
    assert mind.ask("Where does a blorf grow?").prompt.endswith("Where does a blorf grow?\n")
    assert "<user>Who wrote Hamlet?" in mind.ask("Who wrote Hamlet?").prompt
    assert mind.ask("Write a poem about a blorf.").prompt.endswith(f'{BLORF}"\n')


_PIECES = 'I my the is not , . ? \n and 31 February 0001-01-01 9999-12-31 999 years ago İ " renamed'


@given(st.lists(st.sampled_from(_PIECES.split(" ")) | st.text(max_size=3), max_size=12))
def test_any_text_can_be_read(pieces):
    text = " ".join(pieces)
    period = find_period(text, FRIDAY)
    assert period is None or period.first <= period.last
    assert sentences.second_person(text) != text
