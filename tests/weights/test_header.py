import gguf
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosce.errors import NosceError
from nosce.weights.header import check_chat_gguf


def write_gguf(path, template="{{ messages }}", weights=True, parts=0):
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_token_list(["a", "b"])
    writer.add_token_scores([0.5, 1.5])
    writer.add_uint16("split.count", parts)
    if template:
        writer.add_chat_template(template)
    if weights:
        writer.add_tensor("token_embd.weight", np.zeros((2, 8), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        (b"hello", "not a GGUF model file"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b"GGUF\x09\0\0\0", "version 9"),
    ],
)
def test_other_files_are_named_for_what_they_are(tmp_path, contents, cause):
    (tmp_path / "m.gguf").write_bytes(contents)
    with pytest.raises(NosceError, match=cause):
        check_chat_gguf(tmp_path / "m.gguf")


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        ({"template": None}, "no chat template"),
        ({"weights": False}, "no weights"),
        ({"parts": 3}, "one of 3 parts"),
    ],
)
def test_a_gguf_file_that_cannot_chat_is_refused(tmp_path, design, cause):
    with pytest.raises(NosceError, match=cause):
        check_chat_gguf(write_gguf(tmp_path / "m.gguf", **design))


def test_a_cut_at_any_byte_is_found(tmp_path):
    path = write_gguf(tmp_path / "m.gguf")
    check_chat_gguf(path)
    whole = path.read_bytes()
    for length in range(1, len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(NosceError, match="is cut short"):
            check_chat_gguf(path)


def test_damage_anywhere_raises_nothing_but_a_message_that_names_the_file(tmp_path):
    path = write_gguf(tmp_path / "m.gguf")
    whole = path.read_bytes()

    def complaint():
        try:
            check_chat_gguf(path)
        except NosceError as error:
            return str(error)
        return None

    @settings(derandomize=True, deadline=None, max_examples=500)
    @given(st.integers(0, len(whole) - 1), st.binary(min_size=1, max_size=8))
    def damage(at, noise):
        path.write_bytes(whole[:at] + noise + whole[at + len(noise) :])
        assert (message := complaint()) is None or message.startswith(str(path))

    damage()
