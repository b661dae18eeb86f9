import io

import pytest

from nosce.errors import NosceError
from nosce.textfiles import read_text, stream_text


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_the_same(tmp_path, encoding, newline):
    text = "Café – “yes”\nsecond line\n"
    (tmp_path / "file").write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "file") == text


def test_a_missing_or_binary_file_is_named(tmp_path):
    with pytest.raises(NosceError, match=r"Cannot read .*file"):
        read_text(tmp_path / "file")
    (tmp_path / "file").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(NosceError, match="not a text file"):
        read_text(tmp_path / "file")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("shift", range(4))
def test_a_long_file_comes_in_pieces_that_split_nothing(encoding, shift):
    text = "x" * (100_000 + shift) + "€é\n" * 50_000
    pieces = list(stream_text(io.BytesIO(text.replace("\n", "\r\n").encode(encoding)), "file"))
    assert "".join(pieces) == text
    assert max(map(len, pieces)) < 100_000


def test_the_encoding_goes_by_the_majority(tmp_path):
    (tmp_path / "file").write_bytes("“CAFÉ” é".encode("cp1252"))
    assert read_text(tmp_path / "file") == "“CAFÉ” é"
    (tmp_path / "file").write_bytes("Привет ".encode() + "café.".encode("cp1252"))
    assert read_text(tmp_path / "file") == "Привет café."
