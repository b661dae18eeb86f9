"""The loop: constitution, hypothesis, prediction, test, evaluation, self-knowledge."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
