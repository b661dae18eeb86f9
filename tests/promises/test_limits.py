"""Past a limit comes a clear refusal, within a cap on memory and processor time."""

import json
import subprocess
import sys
import zipfile
import zlib

import pytest

from support.commands import capped, linux_only, nosce, refusal
from support.documents import pdf

pytestmark = linux_only


def refused(*arguments):
    limits = capped(DATA=600 << 20, CPU=20)
    return refusal(nosce(*arguments, before=limits, environment={"OPENBLAS_NUM_THREADS": "1"}))


def endless(path, start=b"", filler=b"word "):
    """A terabyte, of which the part that is past every limit takes no disk."""
    with path.open("wb") as file:
        file.write(start)
        for _ in range(110):
            file.write(filler * (1_000_000 // len(filler)))
        file.truncate(10**12)
    return path


def test_a_message(tmp_path, small_model):
    (tmp_path / "long.txt").write_text("word " * 200_001)
    ask = ("ask", "--plain", "--json", "--model", small_model.name)
    done = nosce(*ask, "--batch", tmp_path / "long.txt", before=capped(DATA=600 << 20, CPU=20))
    assert "the most is 1,000,000" in json.loads(done.stdout)["error"]


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        (["memory", "seed"], "20,000,000"),
        (["memory", "search", "--batch"], "100,000,000"),
        (["constitution", "edit", "--file"], "100,000,000"),
    ],
)
def test_a_text_file(tmp_path, command, limit):
    path = endless(tmp_path / "endless.txt")
    assert f"{limit} characters" in refused(*command, path)
    path.unlink()


def test_a_pdf_that_swells_as_it_is_read(tmp_path):
    packer, block = zlib.compressobj(1), b" " * (1 << 24)
    first, again = (packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    (tmp_path / "bomb.pdf").write_bytes(pdf(b"Hello", packed=first + again * 250))
    assert "bomb.pdf" in refused("memory", "seed", tmp_path / "bomb.pdf")


def test_an_archive_that_unpacks_to_too_much(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("conversations.json", "[]")
        archive.filelist[0].file_size = 10**12
    assert "the limit is 16 GB" in refused("import", tmp_path / "big.zip")


@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_json_nested_without_end(tmp_path, opening):
    (tmp_path / "deep.json").write_text(opening * 2_000_000)
    assert "nested more than 200 levels" in refused("import", tmp_path / "deep.json")


def test_the_calculator():
    script = (
        "import sys; from nosce.answering.tools import find_tool_call;"
        "print(*(find_tool_call(f'What is {sum}?') is None for sum in sys.argv[1:]))"
    )
    sums = ["9^9", "9**9**9", "9^9^9", "2**(10**100)", "(" * 9999 + "1"]
    command = [sys.executable, "-c", script, *sums]
    said = subprocess.check_output(command, preexec_fn=capped(DATA=600 << 20, CPU=5), text=True)
    assert said.split() == ["False", "True", "True", "True", "True"]
