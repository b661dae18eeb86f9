"""What only Windows gets wrong. `python3 packaging/launch.py --wine` runs these on Linux."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.commands import nosce

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="It is about Windows")

INTERRUPTING = """
import ctypes, json, subprocess, sys
kernel = ctypes.windll.kernel32
kernel.SetConsoleCtrlHandler(None, False)
with subprocess.Popen([sys.executable, "-m", "nosce", *sys.argv[1:]], stdout=-1) as nosce:
    kernel.SetConsoleCtrlHandler(None, True)
    nosce.stdout.read(1)
    kernel.GenerateConsoleCtrlEvent(0, 0)
    nosce.communicate(timeout=60)
print(json.dumps(nosce.returncode))
"""


def test_piped_output_keeps_every_character(monkeypatch):
    for name in ("PYTHONUTF8", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    text = "Zoë écrit 東京 и Москва"
    nosce("presets", "save", "all", text)
    assert text in nosce("presets", "list").stdout


def test_ctrl_c_stops_a_reply_and_keeps_it(small_model, encoder, mind):
    asking = ["ask", "--model", small_model.name, "Write a very long story about bees."]
    command = [sys.executable, "-c", INTERRUPTING, *asking]
    done = subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    assert json.loads(done.stdout or "null") == 130, done.stderr
    [chat] = mind.chats.all()
    assert len(mind.chats.messages(chat.id)) == 2


def test_the_window_has_a_hidden_console_for_the_sandbox():
    script = (
        "import ctypes; from nosce.inquiry.sandbox.python import run_python;"
        "kernel = ctypes.windll.kernel32; before = kernel.GetConsoleCP();"
        "print(before, run_python('1 + 1'), bool(kernel.GetConsoleCP()), kernel.GetConsoleWindow())"
    )
    windowed = Path(sys.executable).with_name("pythonw.exe")
    said = subprocess.check_output(
        [windowed, "-c", script], creationflags=subprocess.DETACHED_PROCESS
    )
    assert said.split() == [b"0", b"2", b"True", b"0"]
