"""The Constitution view."""

from nosce.ui.constitution.view import ConstitutionView

__all__ = ["ConstitutionView"]
