"""Uses an installed Nosce as a new user would, and stops at the first thing that fails."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from launcher.shell import Command, SetupError, say

_SECONDS = 300
_FACT = "My sister Ingrid keeps bees on a roof in Bergen."


class Installed:
    """``command`` starts Nosce, in ``environment``."""

    def __init__(self, command: Command, environment: dict[str, str]) -> None:
        self.command, self.environment = command, environment

    @classmethod
    def apart(cls, program: Path, folder: Path) -> "Installed":
        """With its data in ``folder``, and no access to the hub."""
        places = {"NOSCE_HOME": str(folder / "home"), "NOSCE_MODELS": str(folder / "models")}
        return cls([program], {**os.environ, **places, "HF_HUB_OFFLINE": "1"})

    def run(self, *arguments: str | Path) -> list[dict[str, Any]]:
        say(f"  nosce {' '.join(map(str, arguments))}")
        done = subprocess.run(
            [*self.command, *arguments, "--json"],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=_SECONDS,
        )
        expect(not done.returncode, f"it exited with {done.returncode}: {done.stdout}{done.stderr}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def use(self, model: str | Path | None) -> None:
        """``model`` is a GGUF file, or None where the bundle holds one."""
        if model:
            self.run("models", "add", model)
        self.run("doctor")
        [iteration] = self.run("inquire", "--steps", "1", "--seed", "1")
        expect(iteration["trials"], "an iteration ran no trial")
        self.run("memory", "add", _FACT)
        # It shares no word with the fact, so only the encoder and the index can find it.
        [found] = self.run("memory", "search", "Which relative produces honey?")
        expect([hit["text"] for hit in found["hits"][:1]] == [_FACT], "a memory was not found")
        [reply] = self.run("ask", "Where does Ingrid keep bees?")
        expect(_FACT in [each["text"] for each in reply["recalled"]], "chat recalled nothing")
        expect(reply["reply"].strip(), "chat gave an empty reply")

    @contextmanager
    def window(self, shown: Callable[[], object]) -> Iterator[None]:
        """Open the window and wait until it is ``shown``. It must stay until the block ends."""
        say("  nosce")
        with subprocess.Popen(self.command, env=self.environment) as process:
            try:
                deadline = time.monotonic() + _SECONDS
                while process.poll() is None and not shown():
                    expect(time.monotonic() < deadline, "the window did not open")
                    time.sleep(0.5)
                yield
                expect(process.poll() is None, f"the window exited with {process.returncode}")
            finally:
                process.terminate()

    def open_window(self) -> None:
        """Where no tool can see a window: it has opened once it has saved its state."""
        state = Path(self.environment["NOSCE_HOME"], "window.ini")
        with self.window(state.exists):
            time.sleep(10)


def expect(condition: object, failure: str) -> None:
    if not condition:
        raise SetupError(f"The bundle failed its test: {failure}.")
