"""The numbers of PAGI World that its clients and its simulator must agree on."""

FRAME = 1 / 70  # seconds, at best
STEP = 0.02  # seconds in one step of its physics, which is how long a force acts
GRAVITY = 9.81  # units/s² downward, unless the operator or a task file has changed it
PIXELS_PER_UNIT = 50  # of the image that an item is made from
