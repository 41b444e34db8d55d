"""Upper convex hulls of points whose coordinates are whole numbers.

Picture a string that is pulled tight over the top of the points. The hull's corners are the
points at which it bends. `search` says why only these need scoring.
"""

import numpy as np
from scipy.optimize import isotonic_regression

from analysis.arrays import Integers, Mask


def upper_hulls(x: Integers, ys: Integers) -> list[Integers]:
    """For each row of `ys`, the indices of the corners of the points' upper convex hull."""
    order = np.lexsort((-ys, np.broadcast_to(x, ys.shape)))
    rising = x[order[0]]
    is_first = np.diff(rising, prepend=-1) > 0
    highest = order[:, is_first]
    corners = are_corners(rising[is_first], np.take_along_axis(ys, highest, axis=1))
    return [points[is_corner] for points, is_corner in zip(highest, corners, strict=True)]


def are_corners(x: Integers, ys: Integers) -> Mask:
    """Which points are corners, for many hulls at once. `x` rises; each row of `ys` is a hull."""
    corners = np.full(ys.shape, len(x) < 3)
    if len(x) >= 3:
        # Along a hull the slopes only fall. Isotonic regression finds them, by averaging any
        # neighbouring slopes that rise. One call can fit all the rows end to end, because each
        # row's slopes are first lowered so far that none is averaged with the row before.
        run = np.diff(x)
        slopes = np.diff(ys) / run - (2 * ys.max() + 1) * np.arange(len(ys))[:, np.newaxis]
        fit = isotonic_regression(slopes.ravel(), weights=np.tile(run, len(ys)), increasing=False)
        corners[np.divmod(fit.blocks[:-1], len(run))] = corners[:, -1] = True
    return corners
