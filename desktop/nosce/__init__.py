"""Nosce: an offline assistant that finds out by experiment what it can and cannot do."""

__version__ = "0.1.0"
