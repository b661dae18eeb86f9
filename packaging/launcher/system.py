"""What Nosce needs from the operating system, and the command that installs what is missing."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from launcher.shell import SetupError, output_of, run, say


@dataclass(frozen=True)
class Need:
    """One thing, and the package that supplies it under each Linux package manager."""

    name: str
    present: Callable[[], bool]
    apt: str
    rpm: str
    pacman: str


def _loads(soname: str) -> bool:
    try:
        ctypes.CDLL(soname)
    except OSError:
        return False
    return True


def _library(soname: str, apt: str, pacman: str) -> Need:
    # dnf and zypper find a package by the library that it provides.
    return Need(soname, lambda: _loads(soname), apt, f"{soname}()(64bit)", pacman)


def _program(name: str, apt: str, pacman: str) -> Need:
    rpm = "xorg-x11-server-Xvfb" if name == "Xvfb" else pacman
    return Need(name, lambda: bool(shutil.which(name)), apt, rpm, pacman)


def _has_fonts() -> bool:
    folders = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
    return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in folders)


def _has_compiler() -> bool:
    if sys.platform == "darwin":
        return output_of(["xcode-select", "--print-path"]) is not None
    if sys.platform == "win32":
        programs = Path(os.environ.get("PROGRAMFILES(X86)", ""))
        finder = programs / "Microsoft Visual Studio" / "Installer" / "vswhere.exe"
        tools = "Microsoft.VisualStudio.Component.VC.Tools.*"
        return bool(output_of([finder, "-products", "*", "-requires", tools, "-nologo"]))
    return bool(os.environ.get("CXX")) or any(map(shutil.which, ("c++", "g++", "clang++")))


# pip brings CMake and Ninja itself.
COMPILER = Need("a C++ compiler", _has_compiler, "g++", "gcc-c++", "gcc")

VENV = Need(
    "Python's venv module",
    lambda: importlib.util.find_spec("ensurepip") is not None,
    f"python3.{sys.version_info.minor}-venv",
    "python3-pip",
    "python",
)

STRACE = _program("strace", "strace", "strace")

PACKING = (
    _program("objdump", "binutils", "binutils"),
    _program("dpkg-deb", "dpkg", "dpkg"),
    _program("xz", "xz-utils", "xz"),
)

_SCREEN = (_program("Xvfb", "xvfb", "xorg-server-xvfb"), _program("xdotool", "xdotool", "xdotool"))

CLEAN_ROOT = (
    _program("debootstrap", "debootstrap", "debootstrap"),
    _program("ip", "iproute2", "iproute2"),
    *_SCREEN,
)

WINE = (
    _program("wine", "wine", "wine"),
    _program("x86_64-w64-mingw32-g++-posix", "g++-mingw-w64-x86-64-posix", "mingw-w64-gcc"),
    _program("cmake", "cmake", "cmake"),
    *_SCREEN,
)

# What the libraries and the X11 and offscreen plug-ins in PySide6's Linux wheel link to.
QT = (
    _library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libzstd.so.1", "libzstd1", "zstd"),
    _library("libEGL.so.1", "libegl1", "libglvnd"),
    _library("libGL.so.1", "libgl1", "libglvnd"),
    _library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    _library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    _library("libgssapi_krb5.so.2", "libgssapi-krb5-2", "krb5"),
    _library("libbrotlidec.so.1", "libbrotli1", "brotli"),
    _library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    _library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    _library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    _library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    _library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    _library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    _library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    _library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    _library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
    _library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    _library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    _library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    _library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    _library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    _library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Need("a font", _has_fonts, "fonts-dejavu-core", "font(:lang=en)", "ttf-dejavu"),
)

_UNATTENDED = {"DEBIAN_FRONTEND": "noninteractive"}

_OTHER_COMPILERS = {
    "darwin": "xcode-select --install",
    "win32": "winget install Microsoft.VisualStudio.2022.BuildTools --override "
    '"--passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"',
}


def install_commands(missing: Sequence[Need]) -> list[list[str]]:
    """The commands for this Linux system's package manager; none if it has no known one."""
    if shutil.which("apt-get"):
        packages = dict.fromkeys(need.apt for need in missing)
        install = ["apt-get", "install", "-y", "--no-install-recommends"]
        return [["apt-get", "update"], [*install, *packages]]
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return [[manager, "install", "-y", *(need.rpm for need in missing)]]
    if shutil.which("pacman"):
        packages = dict.fromkeys(need.pacman for need in missing)
        return [["pacman", "-S", "--needed", "--noconfirm", *packages]]
    return []


def require(needs: Sequence[Need], purpose: str) -> None:
    """Install what is missing if we are root. Otherwise stop, with the command to run."""
    missing = [need for need in needs if not need.present()]
    if not missing:
        return
    lack = f"To {purpose}, Nosce needs {', '.join(need.name for need in missing)}."
    if COMPILER in missing and (remedy := _OTHER_COMPILERS.get(sys.platform)):
        raise SetupError(f"{lack} Run this, then start Nosce again:\n\n    {remedy}")
    commands = install_commands(missing)
    if not commands:
        raise SetupError(f"{lack} Use your system's package manager, then start Nosce again.")
    if os.geteuid() != 0:
        remedy = " && ".join(shlex.join(["sudo", *command]) for command in commands)
        raise SetupError(f"{lack} Run this, then start Nosce again:\n\n    {remedy}")
    say(f"{lack} Installing.")
    for command in commands:
        try:
            run(command, f"{lack} `{shlex.join(command)}` failed.", _UNATTENDED)
        except SetupError:
            # One dead source fails an update, although the others may have all that we need.
            if command is commands[-1]:
                raise
    importlib.invalidate_caches()
    if left := [need.name for need in missing if not need.present()]:
        raise SetupError(f"The packages are installed, but {', '.join(left)} is still missing.")
