"""The Models view, and the offer of a first model."""

from nosce.ui.models.state import ModelsState
from nosce.ui.models.view import ModelsView
from nosce.ui.models.welcome import Welcome

__all__ = ["ModelsState", "ModelsView", "Welcome"]
