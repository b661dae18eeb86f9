"""For benchmarks that go through ``nosce ask``, as a user's script would."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from nosce.paths import home_dir


@contextlib.contextmanager
def use_a_copy_of_the_home():
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(home_dir(), Path(folder) / "home")
        with mock.patch.dict(os.environ, NOSCE_HOME=str(copy)):
            yield


def ask_all(messages, *options):
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder) / "messages.txt"
        batch.write_text("\n".join(messages), encoding="utf-8")
        command = [sys.executable, "-m", "nosce", "ask", "--batch", batch, "--json", *options]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]
