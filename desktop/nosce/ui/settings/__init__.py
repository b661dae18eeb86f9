"""The Settings view."""

from nosce.ui.settings.view import SettingsView

__all__ = ["SettingsView"]
