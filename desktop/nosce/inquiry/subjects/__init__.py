"""The subjects other than the model itself: the user, and topics. Their evidence is quotes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
