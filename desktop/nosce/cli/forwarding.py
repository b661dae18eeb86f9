"""Hands a command to the window or server that is running on the home, whose workers are warm.

They talk over a Unix socket or a named pipe, which is no network, with a key from a private file.
"""

import contextlib
import json
import os
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Any

import typer

from nosce import __version__
from nosce.cli.common import CALLER, Invocation, say, write
from nosce.errors import NosceError
from nosce.paths import home_dir, models_dir

HOSTS = "hosts"
_GREETING_SECONDS = 2


def surroundings() -> list[str]:
    """What a host must share with a command."""
    return [__version__, str(models_dir().resolve())]


def forward(context: typer.Context) -> None:
    """Have a host run this command, and exit. It returns if there is none, or none will."""
    if CALLER.get() or context.obj.gpu_layers is not None:
        return
    invocation: Invocation = context.obj
    options = dict(context.params)
    files = [*(options.get("attach") or ()), *filter(None, [options["batch"]])]
    # Only this process can read its pipes, and say in its own terms that a file is missing.
    if not all(Path(file).resolve().is_file() and Path(file).is_file() for file in files):
        return
    options["batch"] = options["batch"] and str(_from_anywhere(options["batch"]))
    if options.get("attach"):
        options["attach"] = [str(_from_anywhere(path)) for path in options["attach"]]
    model = options.pop("model", None) or invocation.model or os.environ.get("NOSCE_MODEL")
    options["as_json"] = options["as_json"] or invocation.as_json
    order = [surroundings(), context.info_name, options, model, str(Path.cwd())]
    for note in sorted((home_dir() / HOSTS).glob("*.json")):
        if link := _accepted(note, order):
            with link:
                _follow(link)
            raise typer.Exit


def _from_anywhere(path: str | Path) -> Path:
    """A link keeps its own name, which an attachment goes by, unless it is this process's own."""
    absolute = Path(path).absolute()
    return absolute.resolve() if absolute.parts[1:2] in (("dev",), ("proc",)) else absolute


def _accepted(note: Path, order: object) -> Connection | None:
    with contextlib.suppress(OSError, EOFError, ValueError, LookupError, TypeError):
        address, key = json.loads(note.read_bytes())
        link = Client(address)
        # A host that is suspended takes the connection, and says nothing.
        if link.poll(_GREETING_SECONDS) and link.recv_bytes() == key[0].encode():
            send(link, [key[1], order])
            if receive(link):
                return link
        link.close()
    return None


def _follow(link: Connection) -> None:
    while True:
        try:
            kind, text = receive(link)
        except (OSError, EOFError):
            raise NosceError("The window or server that was answering has closed.") from None
        if kind == "end" and text:
            raise NosceError(text)
        if kind == "end":
            return
        write(text, end="") if kind == "out" else say(text)


def send(link: Connection, message: object) -> None:
    link.send_bytes(json.dumps(message).encode())


def receive(link: Connection) -> Any:
    return json.loads(link.recv_bytes())
