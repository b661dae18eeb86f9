"""Chooses the front end: the window with no command, else the command line."""

import gc
import io
import os
import sys

_INTERRUPTED = 130


def main() -> None:
    _open_closed_streams()
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        _pipe_in_utf8()
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:  # Before either front end has loaded, and taken it over.
        sys.exit(_INTERRUPTED)


def _open_closed_streams() -> None:
    """Or the next file to be opened would take the stream's number, and what is written to it."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))


def _pipe_in_utf8() -> None:
    """A pipe or a file would get the system's code page, which lacks most characters."""
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _run(arguments: list[str]) -> None:
    from nosce.workers import WORKER_FLAG, run_worker

    if arguments[:1] == [WORKER_FLAG]:
        run_worker(arguments[1])
        return

    from nosce.logs import logging_to
    from nosce.paths import home_dir

    with logging_to(home_dir()):
        if not arguments:  # The window does not wait for the command line to load.
            sys.exit(_open_window(None))

        from nosce.cli import run

        sys.exit(run(arguments, _open_window))


def _open_window(model: str | None) -> int:
    # Modules live for good. Searching them for garbage would slow the start, and stall the window.
    gc.disable()
    from nosce.ui import run_window

    gc.freeze()
    gc.enable()
    return run_window(model)


if __name__ == "__main__":
    main()
