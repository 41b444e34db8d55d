"""Causal support and strength, after Griffiths & Tenenbaum (2005) and Lu et al. (2006, 2008)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
