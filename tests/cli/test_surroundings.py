"""Starting with no display, with a stream closed, or just before Ctrl+C."""

import os
import subprocess
import sys

import pytest

from support.commands import linux_only, nosce, refusal

pytestmark = linux_only


def test_with_no_display_it_says_so(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    said = refusal(nosce())
    assert "there is no display" in said
    assert "einstall" not in said


@pytest.mark.parametrize("stream", [0, 1, 2])
def test_a_closed_stream_is_no_fault(open_mind, stream):
    done = nosce("memory", "add", "I like tea", before=lambda: os.close(stream))
    assert (done.returncode, done.stderr) == (0, "")
    assert open_mind().memories.count(containing="tea") == 1


@pytest.mark.parametrize("arguments", [["memory", "list"], ["--version"], ["--help"]])
def test_nor_is_a_reader_that_has_gone(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "nosce", *arguments]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize("module", ["nosce.workers", "typer", "nosce.mind"])
def test_an_early_interrupt_is_quiet(module):
    code = (
        "import signal, sys\n"
        # A shell's background job inherits an ignored SIGINT, which a terminal's does not.
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.addaudithook(lambda event, about: event == 'import'"
        f" and about[0] == {module!r} and signal.raise_signal(signal.SIGINT))\n"
        "from nosce.__main__ import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", code, "memory", "list"], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
