from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.answering import sentences
from nosce.answering.prompt import with_notes
from nosce.chat.history import History
from nosce.chat.notes import asking, claims, clock, recall_notes
from nosce.chat.reading import Reader
from nosce.engine import Message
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
        return recall_notes(
            message,
            reader.read(message),
            in_view,
            self.recall,
            self.memories,
            exclude=exclude,
            wait=wait,
        )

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


def test_earlier_questions_and_replies_are_not_knowledge(past):
    for country in ("Chile", "Peru", "Kenya"):
        past.chat(f"What is the capital of {country}?", f"The capital of {country} is Quito.")
        past.chat(f"Name the capital of {country}.", "Quito")
        past.chat(f"The capital of {country} is", "Quito")
    past.chat("41 + 12", "41 + 17 = 60")
    past.chat("Tom has 3 apples. He buys 4 more. How many apples has he?", "Tom has 9 apples.")
    past.chat("I have 5 pears and eat 2. How many pears do I have?", "You have 4 pears.")
    past.chat("In exactly 5 words, write a sentence about bridges.", "Bridges are long.")
    past.chat("I packed a rope, a map, a cup. How many things did I pack?", "Two.")
    past.memories.add("My cat is called Felix")
    for fact in ("I am 41 years old", "The capital of Mali is Bamako", "I live in Oslo", BLORF):
        past.memories.add(fact)
    for kind in ("thought", "self", "belief"):
        past.memories.add("The capital of Peru is on my mind", kind)
    for message in (
        "What is the capital of Peru?",
        "What is 41 + 17?",
        "Tom has 8 apples. He eats 2. How many apples has he?",
        "I have 9 pears and eat 3. How many pears do I have?",
        "In exactly 5 words, write a sentence about robots.",
        "I packed a hat, a map, a pen. How many things did I pack?",
        "Felix has 11 shells. Felix buys 4 more. How many shells does Felix have?",
        "Where do penguins live?",
        "What is a zindle?",
        "A zindle is a purple fruit that grows on walls.",
        "Thanks!",
    ):
        assert past.notes(message) == [], message


def test_each_origin_is_named(past):
    past.chat("I keep a kayak in the shed.", speakers=("Ada", "Ben"), source="messages")
    past.memories.add("The boiler is serviced each May.", "document", speaker="house.md")
    past.memories.add("They planned a trip to Crete.", "summary", source="chat")
    assert past.read("Where does Ada keep her kayak?") == 'Ada said: "I keep a kayak in the shed."'
    assert past.read("When is the boiler serviced?").startswith("From the file house.md: ")
    assert past.read("Who planned a trip to Crete?").startswith("Your summary of a chat: ")
    assert past.recalled("What do you know about me?") == []


@pytest.mark.parametrize(
    ("source", "label"), [("chat", "You replied"), ("chatgpt", "Another assistant replied")]
)
def test_a_reply_is_recalled_only_as_what_was_said(past, source, label):
    past.chat("Recommend a novel about the sea.", "Try Moby-Dick.", source=source, days_ago=3)
    assert past.notes("Is Moby-Dick a novel about the sea?") == []
    assert past.read("Which novel did you recommend?").splitlines() == [
        'The user asked 3 days ago: "Recommend a novel about the sea."',
        f'{label}: "Try Moby-Dick."',
    ]


def test_a_statement_is_put_in_the_second_person_without_its_question(past):
    past.chat("By the way, my cat is called Felix. Can cats eat cheese?")
    past.chat("My dog is called Rex.")
    assert past.read("What is my cat's name?") == (
        'From the user ("you" is the user): Your cat is called Felix.'
    )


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


@pytest.mark.parametrize(
    "message",
    [
        "Did I say that correctly?",
        "Summarise this: we discussed the budget.",
        "Have you ever told a lie?",
        "How can I feel better about myself?",
        "How old is the Earth?",
    ],
)
def test_lookalikes_are_ordinary_messages(past, message):
    assert past.notes(message) == []


def test_a_follow_up_is_looked_up_with_the_turn_before(past):
    blorf = past.memories.add(BLORF)
    past.memories.add("Mint grows in pots.")
    in_view = past.chat("What is a blorf?", "A fruit.", "Is it sweet?", "Yes.")
    assert past.recalled("And where does it grow?", in_view=in_view) == [blorf]
    assert past.recalled("Who wrote Hamlet?", in_view=in_view) == []


def test_turns_that_need_each_other_come_together(past):
    _, asked, answered = past.chat("Hello", "What is your dog's name?", "Bruno")
    assert past.recalled("What's my dog's name?") == [asked, answered]
    past.chat("Hi", "Would you like to hear about your horse?", "Sure")
    assert past.recalled("What is my horse like?") == []
    what, _, where = past.chat("A blorf is a fruit.", "It grows on trees.", "It grows in caves.")
    assert past.recalled("Where does a blorf grow?") == [what, where]
    talk = past.chat(
        "Which trail did you hike?", "The Ridgeway!", speakers=("Ada", "Ben"), source="x"
    )
    assert past.recalled("Which trail did Ben hike?") == talk


def test_a_pinned_memory_comes_first(past):
    for colour in ("red", "green", "blue", "white", "black"):
        past.memories.add(f"A {colour} blorf grows in caves")
    pinned = past.memories.pin(past.memories.add("Never eat a raw blorf").id)
    recalled = past.recalled("Where does a blorf grow?")
    assert (recalled[0], len(recalled)) == (pinned, 4)


@pytest.mark.parametrize("wait", [True, False])
def test_the_later_statement_prevails(past, tmp_path, wait):
    if not wait:
        past.recall = Recall(past.record, past.memories, tmp_path / "no encoder")
    [oslo] = past.chat("I live in Oslo and work as a nurse.", days_ago=60)
    lima = past.memories.add("I moved to Lima")
    assert past.recalled("Where do I live?", wait=wait) == [lima]
    assert "Oslo" not in past.read("What is my job?", wait=wait)
    assert "nurse" in past.read("What is my job?", wait=wait)
    before = past.notes("Where did I live before?", wait=wait)
    assert [note.memory for note in before] == [oslo, lima]
    assert "2 months ago, no longer true" in before[0].text
    assert set(past.recalled("Where did I say that I live?", wait=wait)) == {oslo, lima}
    in_view = past.chat("We relocated to Cork.", "Noted.")
    assert past.recalled("Where do I live?", in_view=in_view, wait=wait) == []
    for memory in (in_view[0], lima):
        past.memories.forget(memory.id)
    assert "Oslo" in past.read("Where do I live?", wait=wait)


def test_a_private_chat_has_its_say_though_nothing_of_it_is_stored(past):
    past.memories.add("I live in Oslo")
    in_view = History().plus([Message("user", "I moved to Lima")]).messages
    for message in ("Where do I live?", "What do you know about me?"):
        assert past.notes(message, in_view=in_view) == []


def test_an_edit_counts_as_the_latest_word(past):
    [first], _ = past.chat("I live in Oslo", days_ago=9), past.chat("I live in Lima", days_ago=5)
    edited = past.memories.edit(first.id, "I live in Paris")
    assert past.recalled("Where do I live?") == [edited]


@pytest.mark.parametrize(
    ("earlier", "later", "replaced"),
    [
        ("I like tea", "I don't like tea", True),
        ("I hate olives", "I love olives now", True),
        ("I'm a nurse", "I work as a teacher", True),
        ("My name is Robert", "Call me Bob", True),
        ("My favourite colour is green", "My favorite color is red", True),
        ("My cat is called Felix", "My cat's name is Tom", True),
        ("I have a cat", "My cat died", True),
        ("I smoke", "I quit smoking in May", True),
        ("My sister lives in Cork", "My sister has moved to Ghent", True),
        ("The rent is 900", "The rent went up to 950", True),
        ("I have a cat", "I have a dog", False),
        ("I have a cat", "I have a dog now", False),
        ("I like tea", "I don't like green tea", False),
        ("I like tea", "I don't like it", False),
        ("My sister likes tea", "I don't like tea", False),
        ("I am allergic to cats", "My cat died", False),
        ("I am allergic to dogs", "I don't have a dog", False),
        ("I live in Oslo", "My sister moved to Lima", False),
        ("I live in Oslo", "If I moved to Lima, I'd be warm", False),
        ("I live in Oslo", "I moved to Lima in 1998", False),
        ("I live in Oslo", "I moved to a new team", False),
        ("I'm a nurse", "I'm a runner", False),
        ("My sister is called Ann", "My sister is called Beth", False),
        ("My dog is called Rex", "My dog is 3", False),
    ],
)
def test_which_claims_replace_which(earlier, later, replaced):
    assert claims.read(later)[0].replaces(claims.read(earlier)[0]) == replaced


def test_what_is_known_of_the_user(past):
    past.chat("I need a poem.", "I am a poet, and you are a sailor.")
    past.chat("I have 3 apples and buy 4. How many do I have?")
    [nothing] = past.notes("What do you know about me?")
    assert (nothing.memory, "nothing" in nothing.text) == (None, True)
    past.memories.add("I like tea")
    past.chat("I live in Oslo.", "Nice.", "I have a cat. What can it eat?")
    past.chat("I moved to Lima and I don't like tea.")
    assert sorted(past.read("Tell me about myself").splitlines()[1:]) == [
        "You don't like tea.",
        "You have a cat.",
        "You moved to Lima.",
    ]


def test_an_untold_detail_is_said_to_be_untold(past):
    [note] = past.notes("What is my blood type?")
    assert (note.memory, note.text) == (None, "The user has not told you this.")
    assert past.notes("What is my best way to learn Greek?") == []


def test_a_period_gathers_its_chats_or_says_there_were_none(past):
    [tax] = past.chat("How do I file a tax return?", days_ago=2)
    bread, _ = past.chat("How do I bake bread?", "With flour.", days_ago=1)
    *_, asked, answered = past.chat("Hi", "Hi", "What did we talk about?", "Nothing.", days_ago=1)
    with past.record.write():
        labels = dict.fromkeys(("model", "owner", "prompt", "finish", "strategy", "source"), "")
        past.record.insert(
            "replies", memory_id=int(answered.id), question_id=int(asked.id), about="past", **labels
        )
    assert past.recalled("What did we talk about yesterday?") == [bread]
    assert past.recalled("What did we discuss last time?") == [bread]
    assert past.recalled(f"What did we talk about on {tax.time[:10]}?") == [tax]
    assert "no conversation today" in past.read("What did we talk about today?")
    past.chat("Hello!", "Hi.", days_ago=3)
    assert "nothing in particular" in past.read("What did we talk about 3 days ago?")
    assert "no record" in past.read("Did we talk about tax yesterday?")
    assert "2 days ago" in past.read("When did I ask about tax?")
    assert past.notes("What did I just say?", in_view=past.chat("I like owls", "OK")) == []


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
    assert not asking.subject_of_past(period.rest)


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
    assert with_notes(message, [BLORF], first=True).endswith(message)
    assert with_notes(message, [BLORF]).startswith(message)


def test_notes_lead_only_where_a_memory_is_what_is_asked_for(mind):
    assert mind.ask("What is my blood type?").prompt.endswith("has not told you this.\n")
    mind.memories.add("My blood type is AB")
    assert mind.ask("What is my blood type?").prompt.endswith("What is my blood type?\n")
    mind.memories.add(BLORF)
    assert mind.ask("Where does a blorf grow?").prompt.endswith(f"{BLORF}\n")


_PIECES = 'I my the is not , . ? \n and 31 February 0001-01-01 9999-12-31 999 years ago İ " renamed'


@given(st.lists(st.sampled_from(_PIECES.split(" ")) | st.text(max_size=3), max_size=12))
def test_any_text_can_be_read(pieces):
    text = " ".join(pieces)
    period = find_period(text, FRIDAY)
    assert period is None or period.first <= period.last
    assert sentences.second_person(text) != text
    for sentence in sentences.split(text):
        assert all(claim.statement for claim in claims.read(sentence))
