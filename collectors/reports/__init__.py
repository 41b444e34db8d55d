"""One self-contained page about any task's recording, and helpers for a task's own sections.

`findings` runs the models. The task and `general_sections` then say in words what came of them,
and `page` puts those sections together.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
