"""Builds llama-cpp-python, which PyPI has only as source, and keeps the wheel for other checkouts.

pip's own wheel cache is of no use here: it returns a wheel whatever flags it was built with.
"""

import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from launcher import hardware, system
from launcher.shell import Command, SetupError, cache_dir, say

_LEAN = Path(__file__).with_name("lean.cmake")
_ARCHIVE = (
    "https://files.pythonhosted.org/packages/source/l/llama-cpp-python/llama_cpp_python-{}.tar.gz"
)
_STEP = re.compile(r"\s*\[ *(\d+)(?:/(\d+)|%)\]")


def build_inputs() -> list[str]:
    """All that shapes the wheel, besides its version and its back end. Quick to find."""
    return [*portable_inputs(), hardware.cpu_identity()]


def portable_inputs() -> list[str]:
    """The same, for a wheel that is not built for this processor."""
    return [
        os.environ.get("CMAKE_ARGS", ""),
        _LEAN.read_text(encoding="utf-8"),
        sys.implementation.cache_tag,
        sysconfig.get_platform(),
        *platform.libc_ver(),
    ]


def wheel_folder(pin: str, backend: str) -> Path:
    cards = hardware.nvidia_gpus() if backend == "cuda" else ""
    inputs = [*hardware.BACKEND_FLAGS[backend], cards, *build_inputs()]
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
    return cache_dir() / "wheels" / f"{pin.replace('==', '-')}-{backend}-{key}"


def wheel(pip: Command, pin: str) -> Path:
    """The wheel for this computer, from the cache or newly built."""
    requested = hardware.requested_backend()
    backend = requested or hardware.best_backend(hardware.detect())
    try:
        return _cached_or_built(pip, pin, backend)
    except BuildFailed as failure:
        if requested or backend == "cpu":
            raise
        say(f"{failure}\nNosce will use the CPU instead.")
        return _cached_or_built(pip, pin, "cpu")


class BuildFailed(SetupError):
    """The compiler or pip gave up."""


def _cached_or_built(pip: Command, pin: str, backend: str) -> Path:
    folder = wheel_folder(pin, backend)
    if not any(folder.glob("*.whl")):
        # The compiler would find this out too, but only after every shader.
        if backend == "vulkan" and (headers := hardware.old_vulkan_headers()):
            raise BuildFailed(
                f"The Vulkan headers in {headers} are too old for llama.cpp. Install a current "
                "Vulkan SDK, set VULKAN_SDK to its folder, and start with --backend vulkan."
            )
        compiler = hardware.cuda_compiler() if backend == "cuda" else None
        variables = {"CUDACXX": compiler} if compiler else {}
        build_into(folder, pip, pin, backend, hardware.BACKEND_FLAGS[backend], variables)
    return next(folder.glob("*.whl"))


def build_into(
    folder: Path, pip: Command, pin: str, name: str, flags: list[str], variables: dict[str, str]
) -> None:
    """The folder appears only once the wheel in it is whole."""
    system.require([system.COMPILER], "build llama.cpp")
    draft = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    environment = {
        **os.environ,
        **variables,
        "CMAKE_ARGS": f"{shlex.join(flags)} {os.environ.get('CMAKE_ARGS', '')}",
        "PYTHONUNBUFFERED": "1",
    }
    _build(pip, pin, name, environment, draft)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def _source(pin: str) -> str:
    """pip unpacks a named package 27 characters deeper, which passes Windows' limit on paths."""
    return _ARCHIVE.format(pin.partition("==")[2]) if sys.platform == "win32" else pin


def _build(pip: Command, pin: str, backend: str, environment: dict[str, str], folder: Path) -> None:
    say(f"Building llama.cpp ({backend}). This takes several minutes, and happens only once.")
    command: Command = [
        *pip,
        *("wheel", "--verbose", "--no-deps", "--no-cache-dir", "--wheel-dir", folder),
        _source(pin),
        "--no-binary=llama-cpp-python",
        f"--config-settings=cmake.define.CMAKE_PROJECT_INCLUDE={_LEAN.as_posix()}",
    ]
    log = folder / "build.log"
    with (
        log.open("w", encoding="utf-8", buffering=1) as kept,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            errors="replace",
        ) as build,
    ):
        shown, most_steps = -1, 0
        for line in build.stdout or ():
            kept.write(line)
            # Vulkan's shader compiler is a short build inside the build, with its own counter.
            steps = int(step[2] or 0) if (step := _STEP.match(line)) else 0
            if steps < most_steps // 2:
                continue
            most_steps = max(most_steps, steps)
            if (percent := percent_built(line)) is not None and percent // 5 > shown:
                shown = percent // 5
                say(f"  llama.cpp: {percent}% built")
    if build.returncode:
        cause = _first_error(log.read_text(encoding="utf-8").splitlines())
        raise BuildFailed(f"llama.cpp did not build ({backend}): {cause}\nThe log is {log}.")


def percent_built(line: str) -> int | None:
    """Reads the counter that Ninja or Make puts before each step."""
    step = _STEP.match(line)
    return 100 * int(step[1]) // (int(step[2] or 100) or 1) if step else None


def _first_error(lines: Iterable[str]) -> str:
    errors = (line for line in lines if re.search(r"\b(error:|CMake Error|ERROR:)", line))
    return next(errors, "it gave no reason").strip()[:300]
