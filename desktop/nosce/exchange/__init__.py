"""Import and export."""

from nosce.exchange.exporter import export_path
from nosce.exchange.importer import import_path
from nosce.exchange.report import Report

__all__ = ["Report", "export_path", "import_path"]
