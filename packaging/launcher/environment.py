"""The checkout's .venv: the steps that fill it, and the stamps that let a later start skip them."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from launcher import hardware, llama, system
from launcher.shell import Command, output_of, run, say, setup_lock

# On Linux, PyPI's torch brings several GB of CUDA libraries, and Nosce's encoder uses none.
_TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_LLAMA, _TORCH = "llama-cpp-python==", "torch=="


@dataclass(frozen=True)
class Step:
    """Runs when it has never finished, or when its ``inputs`` are not what they then were."""

    name: str
    inputs: object
    run: Callable[[], None]

    @property
    def stamp(self) -> str:
        return hashlib.sha256(repr(self.inputs).encode()).hexdigest()[:16]


def read_pins(lock: Path) -> list[str]:
    lines = lock.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


class Environment:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / ".venv"
        self._stamp_file = self._folder / "nosce-setup.json"
        self.backend_file = self._folder / "nosce-backend"
        self.python = self._folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        # -I: a package on PYTHONPATH must not count as installed.
        self._pip: Command = [self.python, "-I", "-m", "pip", "--disable-pip-version-check"]

    def steps(self, *, window: bool, tools: bool) -> list[Step]:
        """What a start needs. The steps that may need the user come before the slow ones."""
        pins = read_pins(self._root / "packaging" / "requirements.lock")
        engine = next(pin for pin in pins if pin.startswith(_LLAMA))
        torch = next(pin for pin in pins if pin.startswith(_TORCH))
        others = [pin for pin in pins if pin not in (engine, torch)]
        build = (engine, hardware.requested_backend(), llama.build_inputs())
        project = [self._root / "pyproject.toml", self._root / "desktop" / "nosce" / "__init__.py"]

        steps = [Step("venv", str(self._folder), self._create)]
        if window and sys.platform == "linux":
            libraries = partial(system.require, system.QT, "open its window")
            steps.append(Step("qt", [need.name for need in system.QT], libraries))
        steps += [
            Step("llama.cpp", build, partial(self._install_llama, engine)),
            Step("torch", torch, partial(self._install_torch, torch)),
            Step("packages", others, partial(self._pip_install, "Nosce's packages", *others)),
            Step("nosce", [(str(f), f.read_bytes()) for f in project], self._install_nosce),
        ]
        if tools:
            extra = read_pins(self._root / "packaging" / "requirements-dev.lock")
            steps.append(Step("tools", extra, partial(self._pip_install, "the tools", *extra)))
        return steps

    def prepare(self, steps: Sequence[Step]) -> None:
        """Run the steps that are due. After an interruption, the finished ones stay finished."""
        if not any(map(self._due, steps)):
            return
        with setup_lock():
            self._forget_half_installed()
            for step in steps:
                if self._due(step):
                    self._record(step.name, "")
                    step.run()
                    self._record(step.name, step.stamp)

    def _due(self, step: Step) -> bool:
        return self._stamps().get(step.name) != step.stamp

    def _stamps(self) -> dict[str, str]:
        # The link dangles once the Python that it was made from is removed.
        if not self.python.exists():
            return {}
        try:
            return dict(json.loads(self._stamp_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _record(self, name: str, stamp: str) -> None:
        if self._folder.is_dir():
            stamps = self._stamps() | {name: stamp}
            draft = self._stamp_file.with_suffix(".tmp")
            draft.write_text(json.dumps(stamps, indent=2), encoding="utf-8")
            draft.replace(self._stamp_file)

    def _forget_half_installed(self) -> None:
        """pip takes a package that it was killed in for installed. It writes INSTALLER last."""
        for pattern in ("lib/python*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
            for record in self._folder.glob(pattern):
                if not (record / "INSTALLER").exists():
                    shutil.rmtree(record)

    def _create(self) -> None:
        if output_of([*self._pip, "--version"]):
            return
        system.require([system.VENV], "make its virtual environment")
        say(f"Making {self._folder}")
        run([sys.executable, "-m", "venv", "--clear", self._folder], "Python could not make .venv.")

    def _pip_install(self, what: str, *arguments: str | Path) -> None:
        say(f"Installing {what}")
        run(
            [*self._pip, "install", "--no-deps", "--no-user", "--no-input", *arguments],
            f"pip could not install {what}, for the reason above. Start Nosce again to resume.",
        )

    def _install_llama(self, pin: str) -> None:
        self._pip_install("llama.cpp", "--force-reinstall", llama.wheel(self._pip, pin))

    def _install_torch(self, pin: str) -> None:
        if sys.platform != "linux":
            self._pip_install("PyTorch", pin)
            return
        # Only a CPU build has this version, so no source of packages can answer with CUDA.
        pin += "+cpu"
        say("Looking for PyTorch's CPU build")
        configured = output_of([*self._pip, "install", "--dry-run", "--no-deps", pin]) is not None
        index = [] if configured else ["--index-url", _TORCH_CPU_INDEX]
        self._pip_install("PyTorch for the CPU", *index, pin)

    def _install_nosce(self) -> None:
        self._pip_install("Nosce", "--no-build-isolation", "--editable", self._root)
