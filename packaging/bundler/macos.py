"""The macOS disk image."""

import shutil
import tempfile
from pathlib import Path

from bundler.layout import FROZEN, WORK, product
from bundler.smoke import Installed
from launcher.shell import run


def package() -> list[Path]:
    tree, image = WORK / "dmg", product("macos", ".dmg")
    shutil.rmtree(tree, ignore_errors=True)
    # ditto keeps the links and attributes on which the signature depends.
    run(["ditto", FROZEN / "Nosce.app", tree / "Nosce.app"], "The app could not be copied.")
    (tree / "Applications").symlink_to("/Applications")
    options = ["-ov", "-format", "ULMO", "-volname", "Nosce"]
    run(["hdiutil", "create", *options, "-srcfolder", tree, image], "hdiutil failed.")
    return [image]


def test(products: list[Path], model: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="nosce-") as name:
        folder, disk, app = Path(name), Path(name, "disk"), Path(name, "Nosce.app")
        attach = ["hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint"]
        run([*attach, disk, products[0]], "The disk image did not open.")
        try:
            run(["ditto", disk / app.name, app], "The app could not be copied.")
        finally:
            run(["hdiutil", "detach", disk], "The disk image did not close.")
        nosce = Installed.apart(app / "Contents/MacOS/nosce", folder)
        nosce.use(model)
        nosce.open_window()
