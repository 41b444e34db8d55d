"""Find what causes each outcome in a table of examples, and say it in words."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
