"""What the shipped networks make of cases that their training tables do not hold."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.memory.periods import periods
from nosce.memory.speakers import as_spoken, named_in, speaks_of

NOW = datetime(2024, 3, 15, 14).timestamp()


@pytest.fixture
def chat(record, memories):
    def chat(*turns, time=None):
        id = str(record.insert("chats", title=""))
        return [
            memories.add(text, "message", chat_id=id, role="user", speaker=speaker, time=time)
            for speaker, text in (turn.split(": ", 1) for turn in turns)
        ]

    return chat


def best(recall, query, **options):
    return recall.search(query, 1, **options)[0].memory


def test_a_named_speaker_beats_a_greeting_by_name(recall, chat):
    _, hers, his = chat(
        "Ben: Hello Ada! Ada, do you still like to sail?",
        "Ada: I sailed a dinghy across the bay.",
        "Ben: I sailed a catamaran across the bay.",
    )
    assert best(recall, "What did Ada sail?") == hers
    assert best(recall, "What did Ben sail?") == his


def test_what_others_say_of_a_speaker_counts_as_theirs(recall, memories, chat):
    chat("Ben: I work at the docks.", "Ada: Good for you!", "Ben: Thanks, Ada!")
    fact = memories.add("Ada works at the observatory")
    assert best(recall, "Where does Ada work?") == fact


def test_an_answer_is_found_through_its_question(recall, record, chat):
    with record.write():
        for n in range(130):
            chat(f"Ada: I saw ferry number {n} leave the harbour.")
        _, answer = chat("Ben: Why did you miss the ferry?", "Ada: My alarm never rang.")
    assert answer in [hit.memory for hit in recall.search("Why did Ada miss the ferry?", 3)]


def test_a_neighbour_obeys_the_filters(recall, memories, chat):
    asked, excluded, forgotten = chat("Ben: Which ferry?", "Ada: The red one.", "Ada: At noon.")
    memories.forget(forgotten.id)
    assert [hit.memory for hit in recall.search("ferry", exclude=[excluded.id])] == [asked]


def test_a_date_picks_among_like_messages(recall, chat):
    said = {
        month: chat(f"Ada: I cooked {dish} today.", time=f"2023-{month}-09T19:00")[0]
        for month, dish in (("02", "a stew"), ("06", "a curry"), ("10", "a risotto"))
    }
    assert best(recall, "What did Ada cook on 9 June 2023?") == said["06"]
    assert best(recall, "What did Ada cook in October?") == said["10"]


@pytest.mark.parametrize("kind", ["fact", "message"])
@pytest.mark.parametrize("others", [0, 4])
def test_a_correction_outranks_what_it_corrects(recall, memories, kind, others):
    for text in ["I like tea", "My aunt keeps goats", "I am 41", "I hate queues"][:others]:
        memories.add(text, kind, role="user")
    memories.add("I live in Oslo", kind, role="user")
    moved = memories.add("I moved to Lima", kind, role="user")
    assert best(recall, "Where do I live?") == moved


def test_i_and_you_are_told_apart(recall, memories):
    mine = memories.add("I can swim a mile")
    its = memories.add("I cannot swim", "self")
    assert best(recall, "Can I swim?") == mine
    assert best(recall, "Can you swim?") == its


@pytest.mark.parametrize(
    ("asked", "spoken"),
    [
        ("Where is Ada's boat?", "Where is my boat?"),
        ("What did Bill tell Ada Byron?", "What did I tell you?"),
        ("Is the gas bill paid in Adana?", "Is the gas bill paid in Adana?"),
        ("Who is Ada?", "Who is Ada?"),
        ("Will it rain?", "Will it rain?"),
    ],
)
def test_speakers_become_pronouns(record, chat, asked, spoken):
    chat("Ada Byron: One", "Bill: Two", "Will: Three", "(: Four", " : Five")
    assert as_spoken(asked, named_in(record, asked)) == spoken


def test_being_greeted_is_not_being_spoken_of():
    texts = ["Ada is a vet", "I like Ada's boat", "Thanks, Ada!", "Well, Ada you did it"]
    assert [speaks_of(text, "Ada") for text in texts] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("on 7 May 2023", (2023, 5, 7), (2023, 5, 8)),
        ("May 7th, 2023", (2023, 5, 7), (2023, 5, 8)),
        ("2023-05-07", (2023, 5, 7), (2023, 5, 8)),
        ("in Dec 2022", (2022, 12, 1), (2023, 1, 1)),
        ("in February", (2024, 2, 1), (2024, 3, 1)),
        ("in 2021", (2021, 1, 1), (2022, 1, 1)),
        ("Yesterday", (2024, 3, 14), (2024, 3, 15)),
    ],
)
def test_periods(text, start, end):
    assert periods(text, NOW)[0] == (datetime(*start).timestamp(), datetime(*end).timestamp())


@pytest.mark.parametrize("text", ["May I march?", "31 February 2023", "2023-13-01", "room 2021"])
def test_what_names_no_period(text):
    assert periods(text, NOW) == []


@given(st.lists(st.sampled_from(["in", "may", "0", "99", "29", "feb", "1900", "2099", "of", ","])))
def test_no_wording_of_a_date_raises(pieces):
    assert all(start < end for start, end in periods(" ".join(pieces), NOW))
