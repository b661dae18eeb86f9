"""Writes the lock files, from pyproject.toml and the versions that are in this environment.

Run it with .venv's Python after changing a dependency. A package that only other systems need
keeps its pin, or gets its newest version from pip.
"""

import json
import subprocess
import sys
import tomllib
from collections import defaultdict
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from launcher.environment import read_pins

HERE = Path(__file__).resolve().parent
LOCK, DEV_LOCK = HERE / "requirements.lock", HERE / "requirements-dev.lock"

_SYSTEMS = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}
_PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_FOR_WINDOWS = ["--platform=win_amd64", "--only-binary=:all:", "--target=unused"]
_HEADING = "# Written by pin.py. The launcher installs these, and only these.\n"


@cache
def _release(name: str, system: str) -> tuple[str, list[str]]:
    """A package's version, less any build label such as torch's +cpu, and its requirements."""
    try:
        installed = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        pins = [pin for lock in (LOCK, DEV_LOCK) if lock.exists() for pin in read_pins(lock)]
        wanted = next((p.split(";")[0] for p in pins if p.startswith(f"{name}==")), name)
        query = ["install", "--dry-run", "--no-deps", "--quiet", "--report", "-", wanted]
        query += _FOR_WINDOWS if system == "win32" else []
        report = json.loads(subprocess.check_output([sys.executable, "-m", "pip", *query]))
        found = report["install"][0]["metadata"]
        return found["version"], found.get("requires_dist", [])
    return installed.version.partition("+")[0], installed.requires or []


def _closure(requirements: list[str], system: str, python: str) -> set[str]:
    target = {
        "sys_platform": system,
        "platform_system": _SYSTEMS[system],
        "os_name": "nt" if system == "win32" else "posix",
        "python_version": python,
        "python_full_version": f"{python}.7",
    }
    seen: set[tuple[str, str]] = set()
    waiting = [(text, "") for text in requirements]
    while waiting:
        text, asked_extra = waiting.pop()
        requirement = Requirement(text)
        if requirement.marker and not requirement.marker.evaluate(target | {"extra": asked_extra}):
            continue
        name = canonicalize_name(requirement.name)
        version, needs = _release(name, system)
        if not requirement.specifier.contains(version, prereleases=True):
            sys.exit(f"{name} {version} does not satisfy {text} on {system}, Python {python}.")
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(need, extra) for need in needs]
    return {name for name, _ in seen}


def _write(lock: Path, requirements: list[str], already: list[str]) -> None:
    systems = defaultdict(set)
    for system in _SYSTEMS:
        for python in _PYTHONS:
            for name in _closure(requirements, system, python) - _closure(already, system, python):
                systems[name].add(system)
    lines = []
    for name, needed_on in sorted(systems.items()):
        marker = " or ".join(f"sys_platform == '{system}'" for system in sorted(needed_on))
        condition = "" if len(needed_on) == len(_SYSTEMS) else f"; {marker}"
        lines.append(f"{name}=={_release(name, min(needed_on))[0]}{condition}\n")
    lock.write_text(_HEADING + "".join(lines), encoding="utf-8")


def main() -> None:
    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    # The launcher builds its editable install with the pinned back end.
    running = project["project"]["dependencies"] + project["build-system"]["requires"]
    _write(LOCK, running, already=[])
    _write(DEV_LOCK, project["dependency-groups"]["dev"], already=running)


if __name__ == "__main__":
    main()
