"""The Windows installer."""

import os
import shutil
import tempfile
from pathlib import Path

from bundler.layout import FROZEN, ICONS, TEMPLATES, product
from bundler.smoke import Installed
from launcher.shell import SetupError, run
from nosce import __version__

_SILENTLY = ("/VERYSILENT", "/SUPPRESSMSGBOXES")


def package() -> list[Path]:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Inno Setup 6")
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual)
    if compiler is None:
        raise SetupError("The installer needs Inno Setup 6: winget install JRSoftware.InnoSetup")
    installer = product("windows", ".exe")
    values = {
        "Version": __version__,
        "Source": FROZEN / "nosce",
        "Icon": ICONS / "nosce.ico",
        "Output": installer.stem,
    }
    options = ["/Qp", f"/O{installer.parent}", *(f"/D{k}={v}" for k, v in values.items())]
    run([compiler, *options, TEMPLATES / "nosce.iss"], "Inno Setup failed.")
    return [installer]


def test(products: list[Path], model: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="nosce-", ignore_cleanup_errors=True) as name:
        folder, program = Path(name), Path(name, "Program")
        run([products[0], *_SILENTLY, f"/DIR={program}"], "The installer failed.")
        Installed.apart(program / "nosce.exe", folder).use(model)
        Installed.apart(program / "nosce-window.exe", folder).open_window()
        run([program / "unins000.exe", *_SILENTLY], "The uninstaller failed.")
