"""Choose a camera that shows the action, and mark a trial's own items."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import itemgetter

from mocks import view
from mocks.view.pen import WHITE, rounded, stroke
from mocks.view.shapes import Bounds, bounds_of

_SAMPLED = 200  # pictures that are looked at, besides those in which something is furthest out
_LEAST_STEP = 8
_SMALL = 9.0  # units; anything longer is scenery, such as the floor
_NEAR = 5.0  # units; small things this near to the action are shown too
_REACH = 45.0  # units; anything further from PAGI guy was thrown away, or hidden by a task
_BELOW = 4.0  # units; anything this far under the lowest fixed thing is falling out of the world
_MARGIN = 1.2
_LEAST_WIDTH, _LEAST_HEIGHT = 10.0, 7.5
_MARK = (213, 0, 110)


def frame_action(pictures: Sequence[view.Picture]) -> view.Camera:
    """A camera that holds PAGI guy, all that moves, comes or goes, and small things near those."""
    step = max(len(pictures) // _SAMPLED + 1, _LEAST_STEP)
    sample = [*pictures[::step], max(pictures, key=len), pictures[-1], *_at_extremes(pictures)]
    sample = [*{id(picture): picture for picture in sample}.values()]
    poses = [{_rough(f) for f in picture if not f.look.layer} for picture in sample]
    fixed = set.intersection(*poses)
    lowest = min((figure.y for figure in fixed), default=-_REACH) - _BELOW
    action = set()
    for figures in poses:
        guy = next((figure for figure in figures if figure.look.followed), view.Camera())
        action |= {
            figure
            for figure in figures
            if (figure not in fixed or figure.look.followed)
            and figure.y > lowest
            and max(abs(figure.x - guy.x), abs(figure.y - guy.y)) < _REACH
            and _is_small(figure)
        }
    if not action:
        return view.Camera.around(pictures[0])
    inner = _around(action)
    near = (f for f in fixed if _is_small(f) and _gap(f.bounds(), inner) < _NEAR)
    grids = (f for picture in sample for f in picture if f.look.layer and f.y > lowest)
    left, bottom, right, top = _around([*action, *near, *grids])
    width = max(right - left + 2 * _MARGIN, _LEAST_WIDTH)
    height = max(top - bottom + 2 * _MARGIN, _LEAST_HEIGHT)
    return view.Camera((left + right) / 2, bottom - _MARGIN + height / 2, width, height)


def fill(camera: view.Camera, size: tuple[int, int]) -> view.Camera:
    """Give most of an image's spare height to the sky, and little to what is under the floor."""
    spare = max(camera.width * size[1] / size[0] - camera.height, 0)
    return camera._replace(y=camera.y + 0.3 * spare)


def with_marks(picture: view.Picture, items: Collection[str]) -> view.Picture:
    """Add a ring around each of these items, on the layer that `mark_layer` names."""
    return picture + [f._replace(look=_ring(f.look)) for f in picture if f.look.name in items]


def mark_layer(item: str) -> str:
    return f"mark {item}"


@functools.lru_cache(maxsize=256)
def _ring(look: view.Look) -> view.Look:
    left, bottom, right, top = look.bounds
    room = 0.1 + 0.03 * max(right - left, top - bottom)
    points = rounded(left - room, bottom - room, right + room, top + room, room)
    lines = (stroke((*points, points[0]), *pen) for pen in ((WHITE, 0.12), (_MARK, 0.065)))
    return view.Look(tuple(lines), layer=mark_layer(look.name))


def _at_extremes(pictures: Sequence[view.Picture]) -> Iterator[view.Picture]:
    """For each thing, the pictures in which it is furthest left, right, down and up."""
    paths: defaultdict[view.Look, list[tuple[float, float, view.Picture]]] = defaultdict(list)
    for picture in pictures:
        for figure in picture:
            paths[figure.look].append((figure.x, figure.y, picture))
    for path in paths.values():
        for axis in itemgetter(0), itemgetter(1):
            yield min(path, key=axis)[2]
            yield max(path, key=axis)[2]


def _rough(figure: view.Figure) -> view.Figure:
    """The figure with its place rounded, since things at rest still creep a little."""
    look, x, y, angle, _ = figure
    return view.Figure(look, round(x, 1), round(y, 1), round(angle, 1))


def _is_small(figure: view.Figure) -> bool:
    left, bottom, right, top = figure.look.bounds
    return max(right - left, top - bottom) < _SMALL


def _around(figures: Iterable[view.Figure]) -> Bounds:
    boxes = map(view.Figure.bounds, figures)
    return bounds_of(tuple(corner for box in boxes for corner in (box[:2], box[2:])))


def _gap(a: Bounds, b: Bounds) -> float:
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
