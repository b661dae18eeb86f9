"""The command line."""

from nosce.cli.app import run

__all__ = ["run"]
