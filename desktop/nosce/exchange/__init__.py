"""Import and export."""

from nosce.exchange.importer import import_path
from nosce.exchange.report import Report

__all__ = ["Report", "import_path"]
