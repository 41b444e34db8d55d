"""What PAGI guy looks like."""

import math
from functools import cache

from mocks.sim.guy import ROPE_LENGTH, SHOULDERS, WRIST, Guy
from mocks.sim.kinds import Kind
from mocks.view.looks import body_of
from mocks.view.pen import INK, WHITE, arc, light, line, oval, rounded, stroke
from mocks.view.shapes import Figure, Look, Path

_EDGE, _ROPE, _CHEEK = (150, 98, 16), (150, 112, 70), (250, 150, 80)
_ROPE_STEP = 0.1  # a rope has one look for each such length, so that a pose is all that changes


def figures_of(guy: Guy) -> list[Figure]:
    """His ropes, his body and his hands."""
    torso = guy.torso.body
    ropes, hands = [], []
    for side, shoulder in SHOULDERS.items():
        hand = guy.parts[side]
        start = torso.local_to_world(shoulder)
        reach = hand.body.local_to_world(WRIST) - start
        if math.isfinite(reach.length):
            steps = round(min(reach.length, 4 * ROPE_LENGTH) / _ROPE_STEP)
            ropes.append(Figure(_rope(steps, _outwards(side)), *start, reach.angle))
        look = _hand(hand.kind, _outwards(side), side in guy.closed_hands)
        hands.append(Figure(look, *hand.body.position, hand.body.angle))
    return [*ropes, Figure(_torso(guy.torso.kind), *torso.position, torso.angle), *hands]


def _outwards(side: str) -> float:
    return math.copysign(1, SHOULDERS[side][0])


@cache
def _torso(kind: Kind) -> Look:
    assert isinstance(kind.form, float)
    paths = []
    for x, y in SHOULDERS.values():
        paths += [stroke(line(0, y, x, y), _EDGE, 0.2), Path(oval(x, y, 0.17), kind.colour, _EDGE)]
    paths += [
        Path(oval(0, 0, kind.form - 0.03, steps=64), kind.colour, _EDGE),
        stroke(arc(0, 0, 0.93, 0.93, 105, 140, 6), light(kind.colour, 0.6), 0.1),
        stroke(arc(0, -0.15, 0.45, 0.42, 205, 335, 12), INK, 0.1),
    ]
    for side in (-1, 1):
        paths += [
            Path(oval(0.37 * side, 0.32, 0.25, 0.3), WHITE, _EDGE, 0.04),
            Path(oval(0.35 * side, 0.32, 0.13, 0.16), INK),
            Path(oval(0.35 * side - 0.04, 0.39, 0.045, steps=8), WHITE),
            Path(oval(0.7 * side, -0.27, 0.16, 0.11, 14), _CHEEK),
        ]
    return Look(tuple(paths), kind.name, body_of(kind), followed=True)


@cache
def _hand(kind: Kind, outwards: float, closed: bool) -> Look:
    colour = (244, 140, 40) if closed else kind.colour
    tips = (0.16, 0.2, 0.2, 0.14) if closed else (0.44, 0.51, 0.46, 0.3)
    spread = 1.0 if closed else 1.25
    roots = [outwards * x for x in (-0.2, -0.04, 0.12, 0.27)]
    fingers = [line(x, -0.05, x * spread, y) for x, y in zip(roots, tips, strict=True)]
    thumb = (-0.26, -0.26, 0.06, -0.12) if closed else (-0.14, -0.32, -0.37, -0.04)
    fingers.append(tuple((x * outwards, y) for x, y in line(*thumb)))
    palm = tuple((x * outwards, y) for x, y in rounded(-0.29, -0.56, 0.36, 0.06, 0.22))
    paths = [stroke(finger, _EDGE, 0.22) for finger in fingers]
    paths.append(Path(palm, colour, _EDGE, 0.08))
    paths += [stroke(finger, colour, 0.125) for finger in fingers[:-1]]
    paths += [stroke(fingers[-1], _EDGE, 0.22)] if closed else []
    paths.append(stroke(fingers[-1], colour, 0.125))
    return Look(tuple(paths), kind.name, body_of(kind))


@cache
def _rope(steps: int, outwards: float) -> Look:
    """Along the x axis. It bows outwards when it is slack."""
    length = steps * _ROPE_STEP
    bow = -outwards * 0.55 * math.sqrt(max(0, ROPE_LENGTH - length))
    points = tuple((length * n / 12, bow * math.sin(math.pi * n / 12)) for n in range(13))
    return Look((stroke(points, _ROPE, 0.1),))
