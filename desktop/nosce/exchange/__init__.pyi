from .exporter import export_path
from .importer import import_path
from .report import Report

__all__ = ["Report", "export_path", "import_path"]
