"""Describes all that a program may have been written against.

At a release, pin it with: python tests/promises/surface.py
"""

import dataclasses
import importlib
import inspect
import json
from pathlib import Path

import typer.main

from nosce.cli.app import app

PINNED = Path(__file__).with_name("released.json")

_PACKAGES = "answering chat cli engine exchange inquiry memory record selfmodel ui weights"
_DOCUMENTED = {
    "mind": "Mind NoModel",
    "errors": "NosceError Cancelled",
    "doctor": "examine Check",
    "answering.tools": "find_tool_call",
    "inquiry.checkers": "number_answer text_answer",
    "inquiry.tasks": "TASKS Task Item Params",
    "inquiry.tasks.base": "rungs ask JUST_THE_NUMBER WORKED",
    "inquiry.tasks.arithmetic": "whole_number",
}


def parameters(function):
    """Each as ``name``, with ``=`` after it if it has a default, and ``*`` before it if named."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    marks = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    optional = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        marks.get(p.kind, "") + p.name + "=" * (p.default is not p.empty or p.kind in optional)
        for p in found
    ]


def members(kind):
    """A class's public names, less those that it inherits from Python or a library."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("nosce")]
    names = {name for base in own for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    return sorted(name for name in names if not name.startswith("_"))


def python_names():
    exported = {
        name: importlib.import_module(f"nosce.{name}").__all__ for name in _PACKAGES.split()
    }
    documented = {module: names.split() for module, names in _DOCUMENTED.items()}
    found = {}
    for module, names in (exported | documented).items():
        for name in names:
            value = getattr(importlib.import_module(f"nosce.{module}"), name)
            is_class = inspect.isclass(value)
            found[f"{module}:{name}"] = parameters(value) * (is_class or inspect.isfunction(value))
            for member in members(value) if is_class else ():
                method = getattr(value, member, None)
                found[f"{module}:{name}.{member}"] = parameters(method) * inspect.isroutine(method)
    return found


def commands(command=None, path="nosce"):
    """Arguments are written as positional parameters, and options as named ones."""
    command = command or typer.main.get_command(app)
    found = {
        path: [
            "*" * flag.startswith("-") + flag + "=" * (not each.required)
            for each in command.params
            for flag in (*each.opts, *each.secondary_opts)
        ]
    }
    for name, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{path} {name}")
    return found


def surface():
    return python_names() | commands()


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in surface().items())
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
