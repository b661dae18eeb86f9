"""What the commands share: options, the open Mind, and the two output streams."""

import contextlib
import json
import logging
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nosce.errors import Cancelled, NosceError
from nosce.progress import Progress
from nosce.textfiles import read_text

if TYPE_CHECKING:
    from nosce.mind import Mind

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME|PATH", help="The model; a catalogue entry is fetched."),
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace the file even if Nosce did not write it.")
]
Batch = Annotated[
    Path | None, typer.Option("--batch", metavar="FILE", help="A file with one text a line.")
]

# Text from a model or a file must not move the cursor, retitle the terminal or reverse a line.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")
_PROGRESS_STEPS = 10


@dataclass(frozen=True)
class Caller:
    """A command of another process's. ``tell`` takes ``out`` or ``err``, and a text to print."""

    mind: "Mind"
    tell: Callable[[str, str], None]
    cancel: threading.Event


CALLER = ContextVar[Caller | None]("caller", default=None)


@dataclass
class Invocation:
    """The options that came before the command's name."""

    open_window: Callable[[str | None], int]
    model: str | None = None
    as_json: bool = False
    gpu_layers: int | None = None


def write(text: str, end: str = "\n") -> None:
    if caller := CALLER.get():
        caller.tell("out", text + end)
        return
    encoding = sys.stdout.encoding or "utf-8"
    print(_CONTROL.sub("", text).encode(encoding, "replace").decode(encoding), end=end, flush=True)


def say(message: str) -> None:
    """Progress and messages go to standard error."""
    if caller := CALLER.get():
        caller.tell("err", message)
    else:
        print(_CONTROL.sub("", message), file=sys.stderr, flush=True)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")


def _may_fetch(asking: bool, what: str) -> bool:
    """A script cannot answer, and relies on the download. So it is only told."""
    if asking and can_ask():
        return confirm(f"This needs {what}. Download it?")
    say(f"This needs {what}, which is downloaded once.")
    return True


class _Said(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._shown: tuple[str, int] | None = None

    def emit(self, fields: Mapping[str, object], text: str) -> None:
        write(json.dumps(fields) if self.as_json else text)

    def progress(self, progress: Progress) -> None:
        if 0 < progress.total < _PROGRESS_STEPS and progress.done in (0, progress.total):
            return  # Such as the embedding of each message, which is over in a moment.
        step = _PROGRESS_STEPS * progress.done // progress.total if progress.total else 0
        if (progress.stage, step) != self._shown:
            self._shown = (progress.stage, step)
            share = f": {progress.done / progress.total:.0%}" if progress.total else ""
            say(progress.stage + share)


class Command(Output):
    def __init__(self, mind: "Mind", as_json: bool, cancel: threading.Event | None = None) -> None:
        super().__init__(as_json)
        self.mind, self.cancel = mind, cancel
        self._in_line = False

    def stream(self, piece: str) -> None:
        if not self.as_json:
            write(piece, end="")
            self._in_line = True

    def progress(self, progress: Progress) -> None:
        self._check_wanted()
        super().progress(progress)

    def for_each(self, text: str | None, batch: Path | None, handle: Callable[[str], None]) -> None:
        """Handle the one text, or each line of the file. A failed line does not stop the rest."""
        if batch is None and text is not None:
            self._handle(handle, text)
            return
        if batch is None or text is not None:
            raise NosceError("Give either a text or --batch FILE.")
        failed = 0
        for line in read_text(batch).split("\n"):
            self._check_wanted()
            try:
                if line.strip():
                    self._handle(handle, line.strip())
            except NosceError as error:
                failed += 1
                self.emit({"error": str(error)}, f"Error: {error}")
        if failed:
            raise NosceError(f"{failed} of the lines in {batch} failed.")

    def _handle(self, handle: Callable[[str], None], text: str) -> None:
        """An error starts on a line of its own, even if it cut a reply off."""
        self._in_line = False
        try:
            handle(text)
        except NosceError:
            if self._in_line:
                write("")
            raise

    def _check_wanted(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise Cancelled


@contextlib.contextmanager
def command(context: typer.Context, as_json: bool, model: str | None = None) -> Iterator[Command]:
    from nosce.mind import Mind

    if caller := CALLER.get():
        yield Command(caller.mind, as_json, caller.cancel)
        return
    invocation: Invocation = context.obj
    as_json = as_json or invocation.as_json
    # These say what was offloaded, and when the answer finder was missed.
    for log in map(logging.getLogger, ("nosce.engine", "nosce.memory.finder")):
        log.handlers = [_Said()]
        log.setLevel(logging.INFO)
    with Mind(model=model or invocation.model) as mind:
        mind.gpu_layers = invocation.gpu_layers
        mind.may_fetch = cache(partial(_may_fetch, not as_json))
        yield Command(mind, as_json)
        try:
            mind.backups.take_if_due(mind.record)
        except NosceError as error:
            say(f"Today's backup could not be taken. {error}")
