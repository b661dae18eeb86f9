"""Runs Python in pydantic-monty, an interpreter in a process of its own that can call nothing."""

import ast
import builtins
import re
import sys
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from nosce import windows
from nosce.inquiry.sandbox.faults import Failed, Unsupported

if TYPE_CHECKING:
    from pydantic_monty import ResourceLimits

_SECONDS = 1.0
_LIMITS: "ResourceLimits" = {
    "max_feed_duration_secs": _SECONDS,
    "max_total_sleep_secs": _SECONDS,
    "max_memory": 64 << 20,
}
_LONGEST_SOURCE = 20_000
_NO_ATTRIBUTE = re.compile(r"'([\w.]+)'(?: object)? has no attribute '(\w+)'")
_NO_NAME = re.compile(r"name '(\w+)' is not defined")


def parse(source: str) -> ast.Module:
    """The tree of valid Python. Nothing is run."""
    if len(source) > _LONGEST_SOURCE:
        raise Failed("It is too long.")
    try:
        with warnings.catch_warnings(action="ignore"):
            # Parsing alone accepts a `return` outside any function.
            compile(tree := ast.parse(source), "reply", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Failed(str(error)) from None
    return tree


def run_python(source: str, inputs: Mapping[str, object] | None = None) -> object:
    """The value of its last expression. What it prints is dropped."""
    import pydantic_monty as monty

    parse(source)
    if sys.platform == "win32":
        windows.have_a_console()
    bundled = Path(__file__).with_name("monty.exe" if sys.platform == "win32" else "monty")
    try:
        with (
            monty.Monty(
                binary_path=bundled if getattr(sys, "frozen", False) else None,
                max_processes=1,
                request_timeout=10 * _SECONDS,
            ) as pool,
            pool.checkout(limits=_LIMITS) as session,
        ):
            return session.feed_run(source, inputs=dict(inputs or {}), print_callback=_drop)
    except monty.MontyRuntimeError as error:
        kind = Unsupported if _is_a_gap(error.exception(), source) else Failed
        raise kind(str(error)) from None
    except monty.MontyCrashedError as error:
        raise (Failed if error.timed_out else Unsupported)(str(error)) from None
    except monty.MontyError as error:
        raise Unsupported(str(error)) from None


def _drop(stream: str, text: str) -> None:
    pass


def _is_a_gap(error: BaseException, source: str) -> bool:
    """Whether CPython has what the code was found to lack."""
    if isinstance(error, NotImplementedError):
        return "NotImplementedError" not in source
    if isinstance(error, NameError) and (found := _NO_NAME.search(str(error))):
        return hasattr(builtins, found[1])
    if isinstance(error, AttributeError) and (found := _NO_ATTRIBUTE.search(str(error))):
        module, _, name = found[1].rpartition(".")
        owner = getattr(sys.modules.get(module or "builtins"), name, sys.modules.get(found[1]))
        return owner is not None and hasattr(owner, found[2])
    return isinstance(error, ImportError)
