"""The Debian package and the portable archive."""

import datetime
import os
import platform
import shutil
import subprocess
from pathlib import Path
from string import Template

from bundler import cleanroot, trimming
from bundler.layout import APP_ID, FROZEN, ICONS, NOTICES, TEMPLATES, WORK, product
from bundler.staging import ICON_SIZES
from launcher.shell import run, say
from nosce import __version__
from nosce.paths import asset

_PACKAGES = [*trimming.SYSTEM_LIBRARIES.values(), "fonts-dejavu-core", "ca-certificates"]
_XZ_LEVEL = 6


def package() -> list[Path]:
    os.umask(0o022)
    trimming.strip_symbols(FROZEN / "nosce")
    run(["chmod", "-R", "u=rwX,go=rX", FROZEN], "The bundle's permissions could not be set.")
    return [_deb(), _archive()]


def test(products: list[Path], model: Path | None) -> None:
    deb, archive = products
    cleanroot.test(deb, archive, _PACKAGES, model)


def desktop_files(share: Path) -> None:
    """The menu entry, icons and AppStream data."""
    _copy(TEMPLATES / "nosce.desktop", share / "applications" / "nosce.desktop")
    icons = share / "icons" / "hicolor"
    _copy(asset("resources/icons/nosce.svg"), icons / "scalable" / "apps" / "nosce.svg")
    for side in ICON_SIZES:
        _copy(ICONS / f"{side}.png", icons / f"{side}x{side}" / "apps" / "nosce.png")
    metainfo = share / "metainfo" / f"{APP_ID}.metainfo.xml"
    _fill("nosce.metainfo.xml", metainfo, app_id=APP_ID, date=datetime.date.today())


def _deb() -> Path:
    say("Packing the .deb")
    tree = _tree("deb", "opt/nosce")
    desktop_files(tree / "usr" / "share")
    _copy(NOTICES, tree / "usr/share/doc/nosce/copyright")
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/nosce").symlink_to("/opt/nosce/nosce")
    _fill(
        "control",
        tree / "DEBIAN" / "control",
        architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
        kibibytes=sum(path.lstat().st_size for path in tree.rglob("*")) // 1024,
        depends=", ".join([f"libc6 (>= {platform.libc_ver()[1]})", *_PACKAGES]),
    )
    deb = product("linux", ".deb")
    options = ["--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}"]
    run(["dpkg-deb", *options, "--build", tree, deb], "dpkg-deb failed.")
    return deb


def _archive() -> Path:
    say("Packing the portable archive")
    tree = _tree("archive", "nosce")
    desktop_files(tree / "nosce" / "share")
    _copy(NOTICES, tree / "nosce" / NOTICES.name)
    _copy(TEMPLATES / "add-to-menu.sh", tree / "nosce" / "add-to-menu.sh").chmod(0o755)
    archive = product("linux", ".tar.xz")
    options = ["--owner=0", "--group=0", "--sort=name", f"-Ixz -T0 -{_XZ_LEVEL}"]
    run(["tar", *options, "-cf", archive, "-C", tree, "nosce"], "tar failed.")
    return archive


def _tree(name: str, place: str) -> Path:
    tree = WORK / name
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(FROZEN / "nosce", tree / place, symlinks=True, copy_function=os.link)
    return tree


def _copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(source, target)


def _fill(template: str, target: Path, **values: object) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    text = Template((TEMPLATES / template).read_text(encoding="utf-8"))
    target.write_text(text.substitute(values, version=__version__), encoding="utf-8")
