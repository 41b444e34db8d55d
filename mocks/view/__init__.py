"""The one picture of the world.

`picture_of` turns a game into shapes. `paint` paints them with Pillow, and `Encoder` packs them
for the painter in the browser. Neither painter knows any item.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
