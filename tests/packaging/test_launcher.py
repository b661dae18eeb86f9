import os
import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from launcher import commands, hardware, llama, system
from launcher.commands import ROOT, opens_window
from launcher.environment import Environment, Step
from launcher.hardware import Hardware
from launcher.shell import SetupError

PIN = "llama-cpp-python==1.0"


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    for name in ("NOSCE_BACKEND", "CMAKE_ARGS"):
        monkeypatch.delenv(name, raising=False)


def test_an_old_python_is_told_what_is_needed(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 2))
        with pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer"):
            runpy.run_path(str(ROOT / "packaging" / "launch.py"), run_name="__main__")


@pytest.mark.parametrize(
    ("arguments", "window"),
    [
        ([], True),
        (["--model", "m"], True),
        (["--model=m"], True),
        (["--model", "m", "inquire"], False),
        (["--help"], False),
    ],
)
def test_only_the_window_needs_qt(arguments, window):
    assert opens_window(arguments) == window


@pytest.mark.parametrize(
    ("found", "backend", "advice"),
    [
        (Hardware(), "cpu", ""),
        (Hardware(cuda_toolkit=True, vulkan_sdk=True), "cpu", ""),
        (Hardware(nvidia_gpu=True), "cpu", "CUDA Toolkit"),
        (Hardware(other_gpu=True, cuda_toolkit=True), "cpu", "Vulkan SDK"),
        (Hardware(nvidia_gpu=True, cuda_toolkit=True, vulkan_sdk=True), "cuda", ""),
        (Hardware(nvidia_gpu=True, vulkan_sdk=True), "vulkan", ""),
        (Hardware(other_gpu=True, vulkan_sdk=True), "vulkan", ""),
        (Hardware(apple_silicon=True), "metal", ""),
    ],
)
def test_a_gpu_build_takes_both_the_card_and_its_tools(found, backend, advice, capsys):
    assert hardware.best_backend(found) == backend
    said = capsys.readouterr().err
    assert advice in said if advice else not said


@pytest.mark.parametrize(("vendor", "found"), [("1002", True), ("8086", True), ("15AD", False)])
def test_a_gpu_is_found_on_windows(monkeypatch, vendor, found):
    listed = f"ROOT\\DISPLAY\\0000\nPCI\\VEN_{vendor}&DEV_744C&REV_C8\\6&1\n"
    monkeypatch.setattr(hardware, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(hardware, "output_of", lambda c: listed if c[0] == "powershell" else None)
    assert hardware.detect().other_gpu == found


def test_an_intel_mac_is_told_before_anything_is_built(monkeypatch, capsys):
    monkeypatch.setattr(hardware, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(hardware.platform, "machine", lambda: "x86_64")
    monkeypatch.delattr(Environment, "prepare")
    assert commands.main([]) == 1
    assert "Intel Macs" in capsys.readouterr().err


def test_an_unknown_backend_is_refused(monkeypatch):
    monkeypatch.setenv("NOSCE_BACKEND", "abacus")
    with pytest.raises(SetupError, match="cpu, cuda, metal, vulkan"):
        hardware.requested_backend()


class TestBackendFlag:
    @pytest.fixture
    def launch(self, tmp_path, monkeypatch):
        """Returns the back end that was set up and Nosce's arguments. CUDA does not build."""
        (tmp_path / ".venv").mkdir()

        def steps(*_, **__):
            if hardware.requested_backend() == "cuda":
                raise SetupError("no nvcc")
            return []

        def launch(*arguments, variable=""):
            monkeypatch.setenv("NOSCE_BACKEND", variable)
            return commands.main(list(arguments))

        monkeypatch.setattr(commands, "ROOT", tmp_path)
        monkeypatch.setattr(Environment, "steps", steps)
        monkeypatch.setattr(commands, "_start", lambda _, a: (hardware.requested_backend(), a))
        return launch

    def test_it_sticks_until_another_is_chosen(self, launch):
        assert launch("--backend", "Vulkan", "devices") == ("vulkan", ["devices"])
        assert launch("ask", "--backend") == ("vulkan", ["ask", "--backend"])
        assert launch(variable="cpu") == ("cpu", [])
        assert launch() == ("vulkan", [])
        assert launch("--backend=auto", variable="cpu") == launch() == (None, [])

    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [(["cuda"], "no nvcc"), (["abacus"], "auto, cpu"), ([], "auto, cpu")],
    )
    def test_one_that_fails_is_named_and_does_not_stick(self, launch, capsys, arguments, cause):
        launch("--backend", "metal")
        assert launch("--backend", *arguments) == 1
        assert cause in capsys.readouterr().err
        assert launch() == ("metal", [])


@pytest.mark.skipif(sys.platform != "linux", reason="Linux package managers")
class TestSystemPackages:
    @pytest.fixture
    def needs(self, tmp_path):
        return [
            system.Need("libhere.so", lambda: True, "here1", "here", "here"),
            system.Need("libgone.so", (tmp_path / "gone1").exists, "gone1", "gone-r", "gone-p"),
        ]

    @pytest.fixture
    def only_manager(self, tmp_path, monkeypatch):
        """A package manager that makes a file named after its last argument, and is noisy."""

        def install(name):
            script = f'#!/bin/sh\nfor last; do :; done\necho noise\n: > "{tmp_path}/$last"\n'
            (tmp_path / name).write_text(script)
            (tmp_path / name).chmod(0o755)
            monkeypatch.setenv("PATH", str(tmp_path))

        return install

    @pytest.mark.parametrize(
        ("manager", "ending"),
        [
            ("apt-get", "sudo apt-get install -y --no-install-recommends gone1"),
            ("dnf", "sudo dnf install -y gone-r"),
            ("pacman", "sudo pacman -S --needed --noconfirm gone-p"),
            ("other", "package manager, then start Nosce again."),
        ],
    )
    def test_a_user_gets_the_exact_command(self, needs, only_manager, monkeypatch, manager, ending):
        only_manager(manager)
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        with pytest.raises(SetupError, match=r"To work, Nosce needs libgone\.so\.") as raised:
            system.require(needs, "work")
        assert str(raised.value).endswith(ending)
        assert not needs[1].present()

    def test_root_gets_them_installed(self, needs, only_manager, monkeypatch, capfd):
        only_manager("apt-get")
        monkeypatch.setattr(os, "geteuid", lambda: 0)
        system.require(needs, "work")
        assert needs[1].present()
        assert capfd.readouterr().out == ""


class TestWheelCache:
    @pytest.fixture
    def pip(self, tmp_path, monkeypatch):
        """Stands in for `pip wheel`: builds for the CPU, and fails for CUDA."""
        script = tmp_path / "pip.py"
        script.write_text(
            "import os, pathlib, sys\n"
            "print('  [50/100] g++ -c ggml.c\\n  [2/2] a build within the build')\n"
            "if 'CUDA' in os.environ['CMAKE_ARGS']: sys.exit('nvcc: error: too new')\n"
            "pathlib.Path(sys.argv[sys.argv.index('--wheel-dir') + 1], 'built.whl').touch()\n"
        )
        card = Hardware(nvidia_gpu=True, cuda_toolkit=True)
        monkeypatch.setattr(hardware, "detect", lambda: card)
        monkeypatch.setattr(system, "require", lambda *_: None)
        return [sys.executable, script]

    def test_a_wheel_is_built_once_with_progress_on_stderr(self, pip, monkeypatch, capfd):
        monkeypatch.setenv("NOSCE_BACKEND", "cpu")
        built = llama.wheel(pip, PIN)
        out, err = capfd.readouterr()
        assert (out, "50% built" in err, "100%" in err) == ("", True, False)
        assert llama.wheel(pip, PIN) == built
        assert capfd.readouterr().err == ""

    def test_a_failed_gpu_build_falls_back_unless_it_was_asked_for(self, pip, monkeypatch, capfd):
        assert llama.wheel(pip, PIN).parent == llama.wheel_folder(PIN, "cpu")
        assert "will use the CPU" in capfd.readouterr().err
        monkeypatch.setenv("NOSCE_BACKEND", "cuda")
        with pytest.raises(SetupError, match="nvcc: error: too new"):
            llama.wheel(pip, PIN)

    def test_old_vulkan_headers_are_named_before_the_build(self, pip, tmp_path, monkeypatch):
        monkeypatch.setenv("NOSCE_BACKEND", "vulkan")
        monkeypatch.setenv("VULKAN_SDK", str(tmp_path))
        header = tmp_path / "include" / "vulkan" / "vulkan_core.h"
        header.parent.mkdir(parents=True)
        header.write_text("#define VK_KHR_surface 1")
        with pytest.raises(SetupError, match="too old"):
            llama.wheel(pip, PIN)
        header.write_text("#define VK_EXT_layer_settings 1")
        assert llama.wheel(pip, PIN).parent == llama.wheel_folder(PIN, "vulkan")

    def test_each_version_backend_flag_and_processor_has_its_own(self, monkeypatch):
        builds = [(PIN, "cpu"), (PIN, "vulkan"), (f"{PIN}.1", "cpu")]
        folders = {llama.wheel_folder(*build) for build in builds}
        monkeypatch.setenv("CMAKE_ARGS", "-DGGML_NATIVE=OFF")
        folders.add(llama.wheel_folder(PIN, "cpu"))
        monkeypatch.setattr(hardware, "cpu_identity", lambda: "older")
        folders.add(llama.wheel_folder(PIN, "cpu"))
        assert len(folders) == 5

    @pytest.mark.parametrize(
        ("line", "percent"),
        [("  [30/120] c++", 25), ("[  7%] Building", 7), ("[0/0] x", 0), ("see [1/2]", None)],
    )
    def test_progress_is_read_from_ninja_and_make(self, line, percent):
        assert llama.percent_built(line) == percent


class TestStamps:
    @pytest.fixture
    def environment(self, tmp_path):
        environment = Environment(tmp_path)
        environment.python.parent.mkdir(parents=True)
        environment.python.touch()
        return environment

    @staticmethod
    def run(environment, interrupt=None, **inputs):
        ran = []

        def step(name):
            ran.append(name)
            if name == interrupt:
                raise KeyboardInterrupt

        environment.prepare([Step(n, value, lambda n=n: step(n)) for n, value in inputs.items()])
        return ran

    def test_a_step_runs_again_only_when_its_inputs_change(self, environment):
        assert self.run(environment, a=1, b=1) == ["a", "b"]
        assert self.run(environment, a=1, b=1) == []
        assert self.run(environment, a=1, b=2) == ["b"]

    def test_an_interrupted_setup_resumes(self, environment):
        with pytest.raises(KeyboardInterrupt):
            self.run(environment, interrupt="b", a=1, b=1, c=1)
        assert self.run(environment, a=1, b=1, c=1) == ["b", "c"]

    def test_an_interrupted_upgrade_is_not_taken_for_the_old_version(self, environment):
        self.run(environment, a=1)
        with pytest.raises(KeyboardInterrupt):
            self.run(environment, interrupt="a", a=2)
        assert self.run(environment, a=1) == ["a"]

    def test_a_package_that_pip_did_not_finish_is_forgotten(self, environment, tmp_path):
        site = tmp_path / ".venv" / "lib" / "python3.11" / "site-packages"
        for name in ("half", "whole"):
            (site / f"{name}-1.dist-info").mkdir(parents=True)
        (site / "whole-1.dist-info" / "INSTALLER").touch()
        self.run(environment, a=1)
        assert [path.name for path in site.iterdir()] == ["whole-1.dist-info"]

    def test_a_new_pin_or_backend_makes_only_its_own_step_due(self, tmp_path, monkeypatch):
        for name in ("pyproject.toml", "desktop/nosce/__init__.py", "packaging/requirements.lock"):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / name)

        def stamps():
            return {
                (s.name, s.stamp) for s in Environment(tmp_path).steps(window=True, tools=False)
            }

        before = stamps()
        monkeypatch.setenv("NOSCE_BACKEND", "vulkan")
        with (tmp_path / "packaging" / "requirements.lock").open("a") as lock:
            lock.write("another==1.0\n")
        assert {name for name, _ in stamps() - before} == {"llama.cpp", "packages"}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, PyPI's torch has no CUDA")
@pytest.mark.parametrize("configured", [True, False])
def test_only_a_cpu_torch_is_ever_asked_for(tmp_path, configured):
    environment = Environment(tmp_path)
    environment.python.parent.mkdir(parents=True)
    calls = Path(tmp_path, "calls")
    environment.python.write_text(
        f'#!/bin/sh\necho "$*" >> "{calls}"\n'
        f'case "$*" in *--dry-run*) exit {int(not configured)};; esac\n'
    )
    environment.python.chmod(0o755)
    environment._install_torch("torch==2.13.0")
    looked, installed = calls.read_text().splitlines()
    assert looked.endswith("torch==2.13.0+cpu")
    assert installed.endswith("torch==2.13.0+cpu")
    assert ("--index-url" in installed) != configured
