"""Run experiments in a PAGI World, and turn their recordings into tables and reports."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
