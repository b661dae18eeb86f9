"""The profile: the lasting facts and standing wishes that every chat's prompt holds."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
