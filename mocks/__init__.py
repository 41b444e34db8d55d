"""Be a PAGI World: a simulator, a replay server and a recording proxy, each on a real socket."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
