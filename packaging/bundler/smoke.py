"""Uses an installed Nosce as a new user would, and stops at the first thing that fails."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bundler import clients
from bundler.samples import write_samples
from launcher.shell import Command, SetupError, say

_SECONDS = 300
_PIPES: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
# These need the sandbox, and the tables that tell languages apart.
_CLAIMS = ("I can write Python functions", "I can translate into French")
_FACT = "My sister Ingrid keeps bees on a roof in Bergen."


@dataclass(frozen=True)
class Installed:
    """``command`` starts Nosce, in ``environment``.

    It can read ``folder``, and knows a path there by the name that ``seen`` gives. ``beside`` gives
    what starts another program in the network of a process.
    """

    command: Command
    environment: dict[str, str]
    folder: Path
    seen: Callable[[Path], str] = str
    beside: Callable[[int], Command] = lambda pid: []

    @classmethod
    def apart(cls, program: Path, folder: Path) -> "Installed":
        """With its data in ``folder``, and no access to the hub."""
        places = {"NOSCE_HOME": str(folder / "home"), "NOSCE_MODELS": str(folder / "models")}
        return cls([program], {**os.environ, **places, "HF_HUB_OFFLINE": "1"}, folder)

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
        self.run("settings", "max_reply_tokens", "32")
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
        count = write_samples(samples := self.folder / "samples")
        [seeded] = self.run("memory", "seed", self.seen(samples))
        expect(seeded["added"] == count, f"not every kind of file was read: {seeded}")
        for claim in _CLAIMS:
            iteration, *_ = self.run("inquire", "--hypothesis", claim, "--minutes", "0.1")
            graded = [each for each in iteration["trials"] if each["passed"] is not None]
            expect(graded, f"no trial of '{claim}' was graded")
        self._serve()

    def _serve(self) -> None:
        say("  nosce mcp")
        found = clients.use_mcp([*map(str, self.command), "mcp"], self.environment, "bees")
        expect(found and _FACT in [each["text"] for each in found["memories"]], "MCP found nothing")
        say("  nosce serve")
        command = [*self.command, "serve", "--port", "0", "--json"]
        with subprocess.Popen(command, env=self.environment, **_PIPES) as server:
            try:
                line = server.stdout.readline() if server.stdout else b""
                expect(line, "the server did not start")
                client = [*self.beside(server.pid), sys.executable, "-P", clients.__file__]
                failed = subprocess.run(client, input=line, timeout=_SECONDS).returncode
                expect(not failed, "the server did not answer")
                expect(self.run("ask", "Hello")[0]["reply"], "the server took no command")
            finally:
                server.terminate()

    @contextmanager
    def window(self, shown: Callable[[], object]) -> Iterator[None]:
        """Open the window and wait until it is ``shown``. It must stay until the block ends."""
        say("  nosce")
        with subprocess.Popen(self.command, env=self.environment, **_PIPES) as process:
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
