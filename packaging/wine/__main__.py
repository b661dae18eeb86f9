"""Runs Nosce on the Windows build of Python, under Wine. See docs/architecture/building.md."""

import argparse
import os
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bundler import cleanroot, layout, staging
from bundler.smoke import Installed, expect
from launcher import system
from launcher.shell import Command, SetupError, run, say
from nosce.errors import NosceError
from nosce.memory.finder import finder_folder
from nosce.paths import models_dir
from nosce.weights import Library
from wine import machine
from wine.machine import CHECKOUT, HOME, windows_path

_PYTHON: Command = ["wine", machine.PYTHON / "python.exe"]
_MODELS = HOME / "AppData" / "Local" / "nosce" / "models"
_WORK = CHECKOUT / layout.WORK.relative_to(layout.ROOT)
_TEST_MODEL = "smollm2-135m"


def use(environment: dict[str, str], _: list[str]) -> None:
    """The bundle's test, on the source."""
    nosce: Command = [*_PYTHON, "-m", "nosce"]
    _smoke(nosce, nosce, environment | {"NOSCE_MODELS": windows_path(_MODELS)})


def test(environment: dict[str, str], arguments: list[str]) -> None:
    status = _call([*_PYTHON, "-m", "pytest", *arguments], environment)
    expect(not status, "the test suite failed")


def freeze(environment: dict[str, str], _: list[str]) -> None:
    staging.stage_assets(with_model=False)
    shutil.rmtree(_WORK, ignore_errors=True)
    for part in (layout.MODELS, layout.ICONS):
        shutil.copytree(part, _WORK / part.name)
    shutil.copytree(machine.PACKAGES / "llama_cpp" / "lib", _WORK / layout.ENGINE.name)
    licences = Path("usr/share/common-licenses")
    shutil.copytree("/" / licences, machine.PREFIX / "drive_c" / licences, dirs_exist_ok=True)
    places = [f"--{name}path={windows_path(_WORK / name)}" for name in ("dist", "work")]
    freezing = ["-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places]
    status = _call([*_PYTHON, *freezing, "packaging/nosce.spec"], environment)
    expect(not status, "PyInstaller failed")
    use_frozen(environment)


def use_frozen(environment: dict[str, str]) -> None:
    frozen = _WORK / "dist" / "nosce"
    shutil.copy(machine.PYTHON / "ucrtbase.dll", frozen)  # Windows has its own.
    _smoke(["wine", frozen / "nosce.exe"], ["wine", frozen / "nosce-window.exe"], environment)


def _smoke(program: Command, window: Command, environment: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory(dir=HOME) as name:
        folder = Path(name)
        places = {"NOSCE_MODELS": windows_path(folder / "models"), "HF_HUB_OFFLINE": "1"}
        environment = places | environment | {"NOSCE_HOME": windows_path(folder / "home")}
        model = Library(_MODELS).resolve(_TEST_MODEL).path
        nosce = Installed(program, environment, folder, windows_path)
        nosce.use(windows_path(model))
        cleanroot.chat_in_the_window(nosce, window)


def _call(command: Command, environment: dict[str, str]) -> int:
    """Python does not start under Wine if a stream of its is a plain file.

    A process whose parent was killed while starting it can hold the pipe open for ever.
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=CHECKOUT, env=environment, **pipes) as process:  # type: ignore[call-overload]
        while process.poll() is None or select.select([process.stdout], [], [], 0)[0]:
            if select.select([process.stdout], [], [], 1)[0]:
                if not (output := os.read(process.stdout.fileno(), 4096)):
                    break
                os.write(2, output)
    return int(process.returncode)


def _share_models() -> None:
    """Downloading is not what is tried here."""
    model, finder = Library(models_dir()).resolve(_TEST_MODEL), finder_folder()
    encoder = staging.fetched_encoder()
    for source in (model.path, models_dir() / f"{_TEST_MODEL}.json", encoder, finder):
        if not (target := _MODELS / source.relative_to(models_dir())).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            run(["cp", "-a", source, target], f"{source} could not be copied.")


def main() -> int:
    steps = {"use": use, "test": test, "freeze": freeze}
    parser = argparse.ArgumentParser(prog="launch.py --wine", description=__doc__)
    parser.add_argument("--only", choices=steps, help="one step; other arguments go to pytest")
    given, rest = parser.parse_known_args()
    try:
        system.require(system.WINE, "run under Wine")
        machine.prepare()
        _share_models()
        with cleanroot.display() as display:
            own = {name: os.environ[name] for name in ("PATH", "HOME")}
            for name in [given.only] if given.only else steps:
                say(f"\n== {name}")
                steps[name](own | machine.ENVIRONMENT | {"DISPLAY": display}, rest)
    except (SetupError, NosceError, OSError) as error:
        say(str(error))
        return 1
    say("It passed under Wine.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
