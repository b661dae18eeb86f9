"""What the window may load before it is on the screen."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import nosce

SLOW = ("torch", "lancedb", "numpy", "huggingface_hub", "jinja2", "typer", "nosce.inquiry.tasks")
LAZY = [
    ".".join(stub.parent.relative_to(Path(nosce.__file__).parents[1]).parts)
    for stub in Path(nosce.__file__).parent.rglob("__init__.pyi")
]
OPENING = """
import os, sys
from nosce.ui.window import Window
Window.show = lambda _: print(*sys.modules, flush=True) or os._exit(0)
from nosce.__main__ import main
main()
"""


def test_the_window_opens_before_any_slow_import(tmp_path, monkeypatch):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "models"))
    ran = subprocess.run([sys.executable, "-c", OPENING], capture_output=True, text=True)
    loaded = ran.stdout.split()
    assert "nosce.ui.chat.view" in loaded, ran.stderr
    assert [name for name in SLOW if name in loaded] == []


@pytest.mark.parametrize("name", sorted(LAZY))
def test_every_name_that_a_package_loads_late_exists(name):
    package = importlib.import_module(name)
    assert package.__all__
    assert all(getattr(package, each) is not None for each in package.__all__)
