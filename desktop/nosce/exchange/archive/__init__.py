"""Nosce's own format: the whole record as JSON Lines, one row a line."""

from nosce.exchange.archive.lines import dump, is_header
from nosce.exchange.archive.merge import merge

__all__ = ["dump", "is_header", "merge"]
