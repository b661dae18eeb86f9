import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosce.memory.passages import PASSAGE_CHARACTERS, split
from nosce.memory.repeats import Wording
from nosce.text.words import content_words, is_question

PIECES = st.sampled_from(["word ", "end. ", "\n\n", "\n", "字", "。", " ", "x" * 300])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(PIECES, st.integers(1, 200)), max_size=8))
def test_passages_are_bounded_and_lose_nothing(runs):
    text = "".join(piece * times for piece, times in runs)
    passages = split(text)
    assert all(0 < len(passage) <= PASSAGE_CHARACTERS for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())


@pytest.mark.parametrize("sentence", ["This one ends at 3.5 km. ", "这句话到这里结束。"])
def test_passages_end_where_sentences_do(sentence):
    passages = split(sentence * 100)
    assert len(passages) > 1
    assert all(passage.endswith(sentence.strip()) for passage in passages)


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Where does a blorf grow?", True),
        ("where does a blorf grow", True),
        ("Hi! What's a blorf? Thanks.", True),
        ("Tell me about blorfs.", True),
        ("我住在哪里？", True),
        ("When I was young I lived in Oslo", False),
        ("I live in Oslo. Is it cold?", False),
        ("Explained simply, a blorf is a fruit.", False),
        ("Thanks!", False),
    ],
)
def test_questions_are_told_from_statements(text, asks):
    assert is_question(text) == asks


def test_unspaced_text_is_searched_by_character_pairs():
    assert content_words("What is the 北京市 of Ｃhina?") == ["北 京", "京 市", "china"]


@pytest.mark.parametrize(
    ("told", "reply"),
    [
        ("I love turtles.", "You love turtles, as you said."),
        ("My total is 40.", "Your total is 40."),
        ("I moved to the U.S. Bob is my landlord.", "You moved to the U.S."),
    ],
)
def test_a_claim_is_known_again_in_a_reply(told, reply):
    assert Wording(told).is_quoted_by(Wording(reply))
