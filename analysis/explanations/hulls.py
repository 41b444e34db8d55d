"""Upper convex hulls of points with whole coordinates."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression

Integers = NDArray[np.intp]


def upper_hull(x: Integers, y: Integers) -> Integers:
    """The indices of the corners of the points' upper convex hull."""
    order = np.lexsort((-y, x))
    highest = order[np.diff(x[order], prepend=-1) > 0]
    return highest[are_corners(x[highest], y[np.newaxis, highest]).ravel()]


def are_corners(x: Integers, ys: Integers) -> NDArray[np.bool_]:
    """The same as a mask, for rising `x` and each row of `ys`."""
    corners = np.full(ys.shape, len(x) < 3)
    if len(x) >= 3:
        # The hull's slopes are the closest falling sequence to the slopes between neighbours.
        # One call fits all rows, each lowered so far that it cannot pool with the one before.
        run = np.diff(x)
        slopes = np.diff(ys) / run - (2 * ys.max() + 1) * np.arange(len(ys))[:, np.newaxis]
        fit = isotonic_regression(slopes.ravel(), weights=np.tile(run, len(ys)), increasing=False)
        corners[np.divmod(fit.blocks[:-1], len(run))] = corners[:, -1] = True
    return corners
