"""Builds the installers, and tests what it has built. See docs/architecture/building.md."""
