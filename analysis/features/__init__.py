"""Which feature best predicts an outcome? Algorithm 1 of the floating-task paper."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
