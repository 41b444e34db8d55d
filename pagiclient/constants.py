"""The numbers of PAGI World that its clients and its simulator must agree on."""

FRAME = 1 / 70
"""The seconds in one frame, when the world runs at full speed. A round trip takes a frame."""
STEP = 0.02
"""The seconds in one step of the world's physics. A force acts for this long."""
GRAVITY = 9.81
"""The downward pull in units/s², unless the operator or a task file has changed it."""
PIXELS_PER_UNIT = 50
"""How many pixels of a created item's image make one world unit."""
