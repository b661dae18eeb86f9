import pytest

from nosce.answering import split_reasoning


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Paris.", ("", "Paris.")),
        ("<think>\nFrance.\n</think>\n\nParis.", ("France.", "Paris.")),
        ("France.</think>Paris.", ("France.", "Paris.")),
        ("<think>Cut off while", ("Cut off while", "")),
        ("<think>Almost</thi", ("Almost", "")),
        ("<thi", ("", "")),
        ("Use <think> and </think> tags.", ("", "Use <think> and </think> tags.")),
    ],
)
def test_reasoning_is_parted_from_the_reply(text, parts):
    assert split_reasoning(text) == parts
