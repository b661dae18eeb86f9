"""The one sentence splitter."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.text import sentences

CUTS = ("likely", "possible", "every")


@pytest.mark.parametrize(
    "parts",
    [
        ["i moved.", "my rent is 3.5 times lower!", "Really?!", "Yes..."],
        ["Dr. Okafor and Mrs. Lee live in St. Louis.", "They met John F. Kennedy."],
        ["I take vitamin D.", "It helps.", "I left the U.S.", "My visa ran out."],
        ["Eat fruit, e.g. a pear.", "No.", "Take No. 5."],
        ['"Stop!" she said.', 'He said "no."', "**Then he left.**", "It was 5 °C.", "Ice formed."],
        ["1. Boil it.", "It makes 12.", "Serve."],
        ["यह घर है।", "هل أنت هنا؟", "Да."],
    ],
)
def test_where_sentences_end(parts):
    assert sentences.split(" ".join(parts)) == parts


def test_lines_and_unspaced_scripts():
    assert sentences.split(" One\r\n\ntwo 你好。「好吗？」好") == [
        "One",
        "two 你好。",
        "「好吗？」",
        "好",
    ]
    assert sentences.wrapped_spans("One\ntwo. Three") == [(0, 8), (9, 14)]


def test_each_cut_is_finer_than_the_last():
    text = "12. Dr. Lee chose B. Bob did not."
    assert [sentences.split(text, cut) for cut in CUTS] == [
        [text],
        ["12.", "Dr. Lee chose B.", "Bob did not."],
        ["12.", "Dr.", "Lee chose B.", "Bob did not."],
    ]


@given(st.text(st.sampled_from('aA1 .!?"。\n\t')) | st.text(), st.sampled_from(CUTS))
def test_only_white_space_is_lost(text, cut):
    parts = sentences.split(text, cut)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(part and part == part.strip() for part in parts)


@pytest.mark.parametrize("piece", [".", " ", "A. ", '."', "\n", "a", "。", "1. "])
def test_a_huge_text_takes_linear_time(piece):
    started = time.process_time()
    sentences.split(f"So. {piece * 100_000}x")
    assert time.process_time() - started < 5
