"""Lu, Yuille, Liljeholm, Cheng & Holyoak (2006), on generic priors in causal learning."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
