"""For benchmarks that go through ``nosce ask``, as a user's script would."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path
from unittest import mock

from nosce.paths import home_dir


@contextlib.contextmanager
def use_a_copy_of_the_home():
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(home_dir(), Path(folder) / "home")
        with mock.patch.dict(os.environ, NOSCE_HOME=str(copy)):
            yield


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def nosce(home, *arguments):
    """The JSON lines of one command."""
    done = subprocess.run(_command(*arguments), env=_in(home), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def ask_all(messages, *options, home=None, log=None):
    """Replies are added to ``log`` as they come, and those that it has are not asked again."""
    with tempfile.TemporaryDirectory() as folder:
        batch, log = Path(folder) / "messages.txt", log or Path(folder) / "replies.jsonl"
        with log.open("ab") as replies:
            if left := messages[len(read_lines(log)) :]:
                batch.write_text("\n".join(left), encoding="utf-8")
                command = _command("ask", "--batch", batch, *options)
                subprocess.run(command, env=_in(home or home_dir()), stdout=replies, check=True)
        return read_lines(log)


def has_answer(reply, answers):
    """A number has to be the reply's last. Any other answer has to be in it, as whole words."""
    said, numbers = _plain(reply), re.findall(r"\d+(?:\.\d+)?", reply.replace(",", ""))
    return any(
        numbers[-1:] == [answer]
        if answer.isdigit()
        else re.search(rf"(?<![\w']){re.escape(_plain(answer))}(?!\w)", said)
        for answer in answers
    )


def _plain(text):
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _command(*arguments):
    return [sys.executable, "-m", "nosce", *map(str, arguments), "--json"]


def _in(home):
    return {**os.environ, "NOSCE_HOME": str(home)}
