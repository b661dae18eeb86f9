"""Builds the installers, and tests what it has built. docs/bundles.md describes it."""
