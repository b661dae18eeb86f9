"""The Settings view, and the list of keys."""
