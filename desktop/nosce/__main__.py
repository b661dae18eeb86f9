"""Chooses the front end: the window with no command, else the command line."""

import sys

from nosce.workers import WORKER_FLAG, run_worker


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == [WORKER_FLAG]:
        run_worker(arguments[1])
        return

    from nosce.cli import run

    def open_window(model: str | None) -> int:
        from nosce.ui import run_window

        return run_window(model)

    sys.exit(run(arguments, open_window))


if __name__ == "__main__":
    main()
