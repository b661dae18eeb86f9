from hypothesis import given
from hypothesis import strategies as st

from nosce.engine.text import TextStream


def stream(data, size, stops=()):
    text, shown = TextStream(stops), ""
    for start in range(0, len(data), size):
        shown += text.feed(data[start : start + size])
        if text.stopped:
            break
    return shown + text.flush()


@given(st.text(), st.integers(1, 5))
def test_characters_split_across_tokens_arrive_whole(text, size):
    assert stream(text.encode(), size) == text


@given(st.text("ab猫"), st.text("ab猫", min_size=1, max_size=3), st.integers(1, 5))
def test_no_part_of_a_stop_text_is_shown(text, stop, size):
    assert stream(text.encode(), size, (stop,)) == text.split(stop)[0]


def test_half_a_character_at_the_end_is_dropped():
    assert stream("ok🙂".encode()[:-1], 1) == "ok"
