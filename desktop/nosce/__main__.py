"""Chooses the front end: the window with no command, else the command line."""

import gc
import sys

from nosce.workers import WORKER_FLAG, run_worker


def main() -> None:
    arguments = sys.argv[1:]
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
