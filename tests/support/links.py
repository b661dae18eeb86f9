"""Windows lets few users make symbolic links, and Wine only pretends to."""

import os
import shutil
import sys

import pytest

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="It makes symbolic links")


def share(source, target):
    """A link to a file or a folder, or else a copy."""
    if sys.platform != "win32":
        os.symlink(source, target)
    else:
        (shutil.copytree if os.path.isdir(source) else shutil.copy2)(source, target)
