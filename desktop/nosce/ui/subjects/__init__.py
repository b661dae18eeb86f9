"""The Subjects view: getting to know the user, and topics."""

from nosce.ui.subjects.view import SubjectsView

__all__ = ["SubjectsView"]
