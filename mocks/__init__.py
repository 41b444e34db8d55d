"""Be a PAGI World: a simulator, a replay server and a recording proxy."""

import lazy_loader

# `mocks.proxy` and `mocks.replay` are calls, and folders too. Python binds a folder's name only
# when it first loads it, so loading both here keeps a later import from hiding the calls.
from mocks import proxy, replay

del proxy, replay

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
