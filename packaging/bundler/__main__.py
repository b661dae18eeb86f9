"""Builds the bundle for this system, then installs it somewhere apart and tests it."""

import argparse
import os
import sys

from bundler import linux, macos, staging, windows
from bundler.layout import FROZEN, ROOT, WORK
from bundler.smoke import expect
from launcher import system
from launcher.shell import SetupError, run, say
from nosce.errors import NosceError
from nosce.paths import models_dir
from nosce.weights import Library

_MOST_BYTES = 450_000_000
_TEST_MODEL = "smollm2-135m"


def build(with_model: bool, tested: bool) -> None:
    target = {"darwin": macos, "win32": windows}.get(sys.platform, linux)
    if target is linux:
        system.require(system.PACKING, "build its bundle")
        if tested:
            if os.geteuid():
                raise SetupError("The bundle's test needs root. Use sudo, or add --no-test.")
            system.require(system.CLEAN_ROOT, "test its bundle")
    staging.stage(with_model)
    places = ["--distpath", str(FROZEN), "--workpath", str(WORK / "pyinstaller")]
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places]
    # xz packs the modules much smaller if zlib has not been at them first.
    packing = {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"} if target is linux else None
    say("Freezing Nosce")
    run([*freeze, ROOT / "packaging" / "nosce.spec"], "PyInstaller failed.", packing)
    products = target.package()
    for path in products:
        size = path.stat().st_size
        say(f"Made {path}: {size / 1e6:.0f} MB")
        expect(with_model or size <= _MOST_BYTES, f"it is over {_MOST_BYTES / 1e6:.0f} MB")
    if tested:
        model = None if with_model else Library(models_dir()).resolve(_TEST_MODEL).path
        target.test(products, model)
        say("The bundle passed its test.")


def main() -> int:
    parser = argparse.ArgumentParser(prog="launch.py --bundle", description=__doc__)
    parser.add_argument("--with-model", action="store_true", help="put the starter model inside")
    parser.add_argument("--no-test", action="store_true", help="build only")
    given = parser.parse_args()
    try:
        build(given.with_model, not given.no_test)
    except (SetupError, NosceError, OSError) as error:
        say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
