"""The user's choice of back end: ``--backend``, else ``NOSCE_BACKEND``, else the last flag."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from launcher.hardware import BACKEND_FLAGS
from launcher.shell import SetupError

_FLAG, _VARIABLE, _AUTO = "--backend", "NOSCE_BACKEND", "auto"


def split_backend(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The value of a leading ``--backend``, and the other arguments."""
    flag, equals, name = (arguments or [""])[0].partition("=")
    if flag != _FLAG:
        return None, arguments
    name, *rest = [name, *arguments[1:]] if equals else arguments[1:] or [""]
    if name.lower() not in (names := [_AUTO, *BACKEND_FLAGS]):
        raise SetupError(f"{_FLAG} is '{name}'. Choose from {', '.join(names)}.")
    return name.lower(), rest


@contextlib.contextmanager
def backend_chosen(flag: str | None, file: Path) -> Iterator[None]:
    """Around the set-up. A flag is kept only if that succeeds, so a failed build never sticks."""
    kept = ""
    with contextlib.suppress(OSError, ValueError):
        kept = file.read_text(encoding="utf-8").strip()
    name = flag or os.environ.get(_VARIABLE) or (kept if kept in BACKEND_FLAGS else "")
    os.environ[_VARIABLE] = "" if name == _AUTO else name
    yield
    if flag:
        file.write_text(flag, encoding="utf-8")
