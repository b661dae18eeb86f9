"""Which replies a memory bears out. ``benchmarks/supporting.py`` has the rates."""

import pytest

from nosce.chat.notes import Note
from nosce.chat.reading import Reader
from nosce.chat.support import supporting
from nosce.memory import Memory


def note(said, kind="message", speaker=None):
    return Note("", Memory(said, kind, said, "", "", None, None, None, speaker, False, False), said)


LEASE = note(
    "The rent is $1,450 a month, and the deposit is $2,175. Dogs are not allowed. "
    "Cats are allowed with the written consent of the Landlord.",
    "document",
    "lease.txt",
)
FAMILY = note("husband is Tom and we've got a 6 yr old, Ida")
SISTER = note("my sister moved to Lisbon, I cant swim")
NOTES = [Note("It is Monday.", None), SISTER, LEASE, FAMILY, note("I play cello", speaker="Clara")]


@pytest.mark.parametrize(
    ("question", "reply", "found"),
    [
        ("What is the rent?", "According to the lease, it is $1450. Ask me more!", [LEASE]),
        ("Can I have a dog?", "No, dogs aren't allowed.", [LEASE]),
        ("Who is my husband?", "Your husband is Tom.", [FAMILY]),
        ("Can I sublet?", "Subletting is allowed with the written consent of the Landlord.", []),
        ("What is the rent?", "The rent is $1,540 a month.", []),
        ("What is the rent?", "The rent is $2,175.", []),
        ("What is the rent?", "The rent is $1,450. It rises by 3% a year.", []),
        ("What is the rent?", "The lease does not give the rent.", []),
        ("Can I have a dog?", "You can have a dog with written consent.", []),
        ("Can I have a dog?", "Yes.", []),
        ("Can I swim?", "You can swim.", []),
        ("Where did I move?", "You moved to Lisbon.", []),
        ("What do I play?", "You play the cello.", []),
        ("What is the capital of Portugal?", "Lisbon.", []),
        ("What day is it?", "It is Monday.", []),
        ("What is the rent?", "", []),
    ],
)
def test_a_note_must_give_all_that_a_reply_states(encoder, question, reply, found):
    assert supporting(reply, question, NOTES, Reader(encoder)) == found


def test_a_note_with_no_word_of_the_question_must_be_near_it_in_meaning(mind):
    reader, asked = Reader.of(mind.recall), ("Your kid is called Ida.", "What's my kid called?")
    assert supporting(*asked, NOTES, reader) == [FAMILY]
    assert not supporting(*asked, NOTES, Reader(reader.encoder))
    film = note("watched a documentary about France last night, Paris looked lovely")
    assert not supporting("You live in Paris.", "Where do I live?", [film], reader)
