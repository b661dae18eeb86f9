"""Sets Nosce up in this checkout's .venv, as far as is needed, and starts it.

python3 packaging/launch.py [nosce arguments]
python3 packaging/launch.py --test [pytest arguments]
python3 packaging/launch.py --bundle
python3 packaging/launch.py --wine

A leading `--backend auto|cpu|cuda|metal|vulkan` chooses llama.cpp's build, for later starts too.
"""

# An old Python must get as far as the message below, so this file uses no new syntax.
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):
        sys.exit(
            "Nosce needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ". "
            "Run this script with a newer one, from your package manager or python.org."
        )

    from launcher.commands import main

    sys.exit(main(sys.argv[1:]))
