"""The window. This is the only package that imports Qt."""

from nosce.ui.app import run_window

__all__ = ["run_window"]
