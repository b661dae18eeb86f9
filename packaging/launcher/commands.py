"""The launcher's jobs: start Nosce, test it, bundle it, or try it under Wine."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from launcher import hardware, system
from launcher.choice import backend_chosen, split_backend
from launcher.environment import Environment
from launcher.shell import SetupError, say

ROOT = Path(__file__).resolve().parents[2]

# Run through Python and not as scripts, which stop working when the checkout is moved.
_CHECKS = {
    "ruff check": ["-m", "ruff", "check"],
    "ruff format": ["-m", "ruff", "format", "--check"],
    "mypy": ["-m", "mypy"],
    "import-linter": [
        "-c",
        "from importlinter.cli import lint_imports_command; lint_imports_command()",
        "--no-logo",
    ],
}


def main(arguments: list[str]) -> int:
    environment = Environment(ROOT)
    try:
        hardware.check_supported()
        backend, arguments = split_backend(arguments)
        jobs = {"--test": _test, "--bundle": _tool("bundler"), "--wine": _tool("wine")}
        job = jobs.get(arguments[0]) if arguments else None
        window = bool(job) or opens_window(arguments)
        with backend_chosen(backend, environment.backend_file):
            environment.prepare(environment.steps(window=window, tools=bool(job)))
        if job:
            return job(environment.python, arguments[1:])
        return _start(environment.python, arguments)
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(f"Nosce could not be set up: {error}")
    except KeyboardInterrupt:
        say("Stopped. The same command carries on from here.")
        return 130
    return 1


def opens_window(arguments: list[str]) -> bool:
    """Whether Nosce is given no command. Its commands work on a server that lacks Qt's needs."""
    rest = iter(arguments)
    for argument in rest:
        if argument == "--model":
            next(rest, None)
        elif not argument.startswith("--model="):
            return False
    return True


def _start(python: Path, arguments: list[str]) -> int:
    command = [str(python), "-P", "-m", "nosce", *arguments]
    if os.name == "posix":
        os.execv(python, command)
    # Windows has no true exec: the shell would get its prompt back while Nosce still ran.
    return subprocess.call(command)


def _test(python: Path, pytest_arguments: list[str]) -> int:
    if sys.platform == "linux":
        system.require([system.STRACE], "prove that it makes no connection")
    checks = _CHECKS | {"pytest": ["-m", "pytest", *pytest_arguments]}
    settings = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
    failed = []
    for name, arguments in checks.items():
        say(f"\n== {name}")
        if subprocess.call([python, *arguments], cwd=ROOT, env=settings):
            failed.append(name)
    say(f"\nFailed: {', '.join(failed)}." if failed else "\nAll checks passed.")
    return 1 if failed else 0


def _tool(name: str) -> Callable[[Path, list[str]], int]:
    return lambda python, arguments: subprocess.call(
        [python, "-m", name, *arguments], cwd=ROOT / "packaging"
    )
