"""The Thoughts view."""

from nosce.ui.thoughts.view import ThoughtsView

__all__ = ["ThoughtsView"]
