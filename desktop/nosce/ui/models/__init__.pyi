from .state import ModelsState
from .view import ModelsView
from .welcome import Welcome

__all__ = ["ModelsState", "ModelsView", "Welcome"]
