"""A Wine prefix whose user has accents and CJK in their name. Each part is made once, and kept."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from packaging.requirements import Requirement

from launcher.commands import ROOT
from launcher.environment import read_pins
from launcher.shell import Command, cache_dir, run, say

USER = "Zoë 用户"
PREFIX = cache_dir() / "wine"
HOME = PREFIX / "drive_c" / "users" / USER
PYTHON, CHECKOUT = HOME / "python", HOME / "nosce"
PACKAGES = PYTHON / "Lib" / "site-packages"
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # NumPy needs more of the C library than Wine's own has. The last three would open dialogs.
    "WINEDLLOVERRIDES": (
        "ucrtbase,msvcp140,msvcp140_1,vcruntime140,vcruntime140_1,mscms=n,b;mscoree,mshtml,winedbg.exe="
    ),
    "KMP_AFFINITY": "disabled",  # PyTorch's OpenMP would call a NUMA function that Wine lacks.
    "HF_HUB_DISABLE_SYMLINKS": "1",  # Wine says that it made one, and makes none.
    "USER": USER,
    "LC_ALL": "C.UTF-8",
}
MINGW = "x86_64-w64-mingw32"

_PIP: Command = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check", "--quiet"]
_LLAMA = "llama-cpp-python=="
_UNALIGNED = "-Wa,-muse-unaligned-vector-move"  # GCC does not align Windows' stack for AVX.
# Debian 12's MinGW has these only for a process, where they are the same as for a thread.
_THROTTLING = " ".join(
    f"-DTHREAD_POWER_THROTTLING_{each}=PROCESS_POWER_THROTTLING_{each}"
    for each in ("STATE", "CURRENT_VERSION", "EXECUTION_SPEED")
)
_FLAGS = [
    *("-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_SYSTEM_PROCESSOR=AMD64"),
    *(f"-DCMAKE_C_COMPILER={MINGW}-gcc-posix", f"-DCMAKE_CXX_COMPILER={MINGW}-g++-posix"),
    f"-DCMAKE_C_FLAGS={_UNALIGNED} {_THROTTLING}",
    f"-DCMAKE_CXX_FLAGS={_UNALIGNED}",
    *("-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=ON", "-DLLAMA_BUILD_COMMON=OFF"),
    *("-DGGML_BACKEND_DL=ON", "-DGGML_NATIVE=OFF", "-DGGML_OPENMP=OFF"),
    *(f"-DGGML_{each}=ON" for each in ("AVX", "AVX2", "FMA", "F16C")),
]
# Qt asks for the screen's colour profile with these, and is told that there is none.
_COLOUR = [
    "OpenColorProfileW",
    "WcsCreateIccProfile",
    "GetColorProfileFromHandle",
    "CloseColorProfile",
]
_FONTS = [
    f"/usr/share/fonts/truetype/dejavu/DejaVuSans{each}.ttf" for each in ("", "-Bold", "Mono")
]
_RUNTIME = ("libstdc++-6.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll")


def windows_path(path: Path) -> str:
    inside = path.is_relative_to(drive := PREFIX / "drive_c")
    return (f"C:/{path.relative_to(drive)}" if inside else f"Z:{path}").replace("/", "\\")


def prepare() -> None:
    locks = [ROOT / "packaging" / f"requirements{each}.lock" for each in ("", "-dev")]
    wanted = [Requirement(pin) for lock in locks for pin in read_pins(lock)]
    on_windows = (r for r in wanted if not r.marker or r.marker.evaluate({"sys_platform": "win32"}))
    pins = [f"{each.name}{each.specifier}" for each in on_windows]
    [llama] = (pin for pin in pins if pin.startswith(_LLAMA))
    _once("Making the prefix", None, _prefix)
    _once("Fetching Python", None, _python)
    _once("Installing the packages", pins, lambda: _packages([p for p in pins if p != llama]))
    _once("Standing in for what Wine lacks", (pins, _COLOUR), _stand_ins)
    _once("Cross-compiling llama.cpp", (llama, _FLAGS), lambda: _llama(llama))
    _once("Adding fonts", _FONTS, _fonts)
    _checkout()


def _once(step: str, inputs: object, do: Callable[[], None]) -> None:
    stamp = PREFIX / f"done-{hashlib.sha256(repr((step, inputs)).encode()).hexdigest()[:16]}"
    if not stamp.exists():
        say(step)
        do()
        stamp.touch()


def _prefix() -> None:
    PREFIX.mkdir(parents=True, exist_ok=True)
    for command in (["wineboot", "--init"], ["winecfg", "-v", "win10"]):
        run(["wine", *command], "Wine could not make its prefix.", ENVIRONMENT | {"DISPLAY": ""})


def _python() -> None:
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    with tempfile.TemporaryDirectory() as folder:
        create: Command = ["micromamba", "create", "--yes", "--quiet", "--prefix", f"{folder}/p"]
        run([*create, *source, "python=3.11", "icu"], "Python could not be fetched.")
        shutil.copytree(
            f"{folder}/p",
            PYTHON,
            ignore=lambda *_: ("lib", "bin", "conda-meta"),
            dirs_exist_ok=True,
        )
        for library in Path(folder, "p", "Library", "bin").glob("*.dll"):
            shutil.copy(library, PYTHON)
    shutil.copy(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")


def _packages(pins: list[str]) -> None:
    target = ["--platform", "win_amd64", "--python-version=3.11.9", "--only-binary=:all:"]
    install: Command = [*_PIP, "install", "--no-deps", "--no-compile", "--upgrade", *target]
    run([*install, "--target", PACKAGES, *pins], "pip failed.")
    (PYTHON / "Scripts").mkdir(exist_ok=True)
    for program in (PACKAGES / "bin").glob("*.exe"):
        shutil.copy(program, PYTHON / "Scripts")
    (PACKAGES / "nosce.pth").write_text("../../../nosce/desktop\n", "ascii")


def _stand_ins() -> None:
    """Windows 10 has these libraries. Wine 8 has none of the first two, and part of the third."""
    icu = next(PYTHON.glob("icuuc[0-9]*.dll")).stem
    qt = PACKAGES / "PySide6" / "Qt6Core.dll"
    headers = subprocess.check_output([f"{MINGW}-objdump", "-p", qt], text=True)
    table = headers.partition("DLL Name: icuuc.dll")[2].partition("\n\n")[0]
    names, version = re.findall(r"\d+ +(u\w+)", table), icu.removeprefix("icuuc")
    (PYTHON / "icuuc.dll").unlink(missing_ok=True)
    (source := PREFIX / "nothing.c").write_text("void *nothing(void) { return 0; }")
    for library, exports in {
        "bcryptprimitives": ["ProcessPrng=advapi32.SystemFunction036"],
        "icuuc": [f"{name}={icu}.{name}_{version}" for name in names],
        "mscms": [f"{name}=nothing" for name in _COLOUR],
    }.items():
        system = PREFIX / "drive_c" / "windows" / "system32"
        (definition := PREFIX / f"{library}.def").write_text("\n".join(["EXPORTS", *exports]))
        link: Command = [f"{MINGW}-gcc-posix", "-shared", "-o", system / f"{library}.dll"]
        run([*link, source, definition], f"{library}.dll could not be linked.")
    for library in (f"{icu}.dll", f"icudt{version}.dll"):
        shutil.copy(PYTHON / library, system)


def _fonts() -> None:
    for font in _FONTS:
        shutil.copy(font, PREFIX / "drive_c" / "windows" / "Fonts")


def _llama(pin: str) -> None:
    """With the processor's back end as a library of its own, as a bundle has it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fetch: Command = [*_PIP, "download", "--no-deps", "--no-binary=llama-cpp-python", pin]
        run([*fetch, "--dest", folder], "llama.cpp's source could not be fetched.")
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
        source, build = next(folder.glob("*/vendor")).parent, folder / "build"
        where: Command = ["-S", source / "vendor" / "llama.cpp", "-B", build]
        run(["cmake", *where, *_FLAGS, "--log-level=WARNING"], "CMake failed.")
        jobs = f"-j{os.cpu_count()}"
        run(["cmake", "--build", build, jobs, "--target", "llama"], "llama.cpp did not build.")
        shutil.copytree(source / "llama_cpp", PACKAGES / "llama_cpp", dirs_exist_ok=True)
        (libraries := PACKAGES / "llama_cpp" / "lib").mkdir(exist_ok=True)
        ask = [f"{MINGW}-g++-posix", "-print-file-name={}"]
        runtime = (Path(subprocess.getoutput(" ".join(ask).format(each))) for each in _RUNTIME)
        for library in (*build.glob("bin/*.dll"), *runtime):
            shutil.copy(library, libraries)
        (record := PACKAGES / f"{source.name}.dist-info").mkdir(exist_ok=True)
        shutil.copy(source / "PKG-INFO", record / "METADATA")
        shutil.copy(source / "LICENSE.md", record)
        (record / "RECORD").write_text(f"{record.name}/LICENSE.md,,\nllama_cpp/__init__.py,,\n")


def _checkout() -> None:
    for part in ("desktop", "models", "packaging", "resources", "tests", "docs"):
        shutil.rmtree(CHECKOUT / part, ignore_errors=True)
        shutil.copytree(ROOT / part, CHECKOUT / part, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, CHECKOUT)
