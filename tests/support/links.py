"""Windows lets few users make symbolic links, and Wine only pretends to."""

import shutil
import sys
from pathlib import Path

import pytest

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="It makes symbolic links")


def share(source, target):
    """A link to a file or a folder, or else a copy."""
    if sys.platform != "win32":
        Path(target).symlink_to(source)
    else:
        (shutil.copytree if Path(source).is_dir() else shutil.copy2)(source, target)
