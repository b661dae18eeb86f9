import os
import subprocess
import sys

import pytest

from support.commands import linux_only, nosce, objects, refusal

COMMAND = [sys.executable, "-m", "nosce"]


@pytest.fixture
def pin(mind):
    mind.memories.add("Napoleon died in 1821", "message", role="assistant")
    return mind.memories.add("My PIN is 1821")


def left(mind):
    return mind.memories.count(containing="1821")


def test_what_looks_alike_is_listed_and_goes_only_on_request(mind, pin):
    done = nosce("memory", "forget", pin.id, "--erase", "--dry-run", "--json")
    [reached] = objects(done)
    assert "Napoleon" in done.stderr
    assert left(mind) == 2
    assert (
        len(objects(nosce("memory", "forget", pin.id, "--also", *reached["alike"], "--json"))) == 2
    )
    mind.memories.restore(pin.id)
    assert "Napoleon" in nosce("memory", "forget", pin.id, "--erase").stderr
    assert left(mind) == 1


@linux_only
@pytest.mark.parametrize(("answer", "kept"), [(b"\n", 2), (b"y\n", 0)])
def test_at_a_terminal_it_shows_the_reach_and_asks(mind, pin, answer, kept):
    ours, theirs = os.openpty()
    command = [*COMMAND, "memory", "forget", pin.id, "--erase", "--alike"]
    with subprocess.Popen(command, stdin=theirs, stderr=theirs) as process:
        shown = b""
        while b"[y/N]" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, answer)
    for end in (ours, theirs):
        os.close(end)
    assert b"Napoleon" in shown
    assert (process.returncode, left(mind)) == (bool(kept), kept)


def test_export_and_report_replace_another_file_only_by_force(tmp_path):
    for command, path in ("export", tmp_path / "thesis.docx"), ("report", tmp_path / "index.html"):
        path.write_text("Mine")
        assert "--force" in refusal(nosce(command, path))
        assert path.read_text() == "Mine"
        assert [nosce(command, path, *more).returncode for more in (["--force"], [])] == [0, 0]
