"""The stock items that are not plain blocks, each drawn in the square between -1 and 1."""

import math

from mocks.view.pen import (
    INK,
    WHITE,
    arc,
    blob,
    dark,
    light,
    line,
    oval,
    rectangle,
    rounded,
    solid,
    stroke,
)
from mocks.view.shapes import Colour, Path, Points, moved

_RED, _LEAF, _WOOD = (222, 52, 52), (88, 170, 72), (112, 76, 44)
_FAT, _STEEL, _SKIN = (252, 232, 214), (150, 162, 178), (238, 192, 150)
_SQUARE = rectangle(-1, -1, 1, 1)


def apple(colour: Colour) -> list[Path]:
    right = (0.1, 0.48, 0.5, 0.74, 1.02, 0.38, 1.0, -0.4, 0.45, -1.06, 0.08, -0.9)
    left = (-0.08, -0.9, -0.45, -1.06, -1.0, -0.4, -1.02, 0.38, -0.5, 0.74, -0.1, 0.48)
    return [
        stroke(line(0, 0.4, -0.02, 0.72, -0.14, 0.94), _WOOD, 0.15),
        solid(blob(*right, *left), _RED),
        solid(blob(0, 0.66, 0, 0.7, 0.2, 1.02, 0.7, 0.98, 0.7, 0.96, 0.42, 0.68), _LEAF, 0.05),
        stroke(arc(-0.2, 0, 0.52, 0.42, 125, 185, 6), light(_RED, 0.6), 0.16),
    ]


def bacon(colour: Colour) -> list[Path]:
    def band(y: float, half: float) -> Points:
        xs = [n / 16 - 1 for n in range(33)]
        wave = tuple((x * 0.98, y + 0.2 * x + 0.12 * math.sin(7 * x)) for x in xs)
        return moved(wave, y=-half) + moved(wave[::-1], y=half)

    return [
        path
        for y in (0.38, -0.38)
        for path in (
            solid(band(y, 0.29), (196, 76, 62)),
            Path(band(y + 0.07, 0.06), _FAT),
            Path(band(y - 0.14, 0.03), (238, 160, 140)),
        )
    ]


def poison(colour: Colour) -> list[Path]:
    """A flask with a skull."""
    flask = line(-0.97, -0.98, 0.97, -0.98, 0.97, -0.86, 0.2, 0.4, 0.2, 0.74, -0.2, 0.74)
    return [
        solid(rectangle(-0.15, 0.7, 0.15, 0.98), (196, 150, 96)),
        solid(flask + line(-0.2, 0.4, -0.97, -0.86), colour),
        Path(oval(0, -0.33, 0.34, 0.32), WHITE),
        Path(rounded(-0.19, -0.8, 0.19, -0.45, 0.06), WHITE),
        *(Path(oval(x, -0.36, 0.09, 0.1, 12), dark(colour)) for x in (-0.14, 0.14)),
        *(stroke(line(x, -0.79, x, -0.64), dark(colour), 0.04) for x in (-0.065, 0.065)),
    ]


def steak(colour: Colour) -> list[Path]:
    right = (0.6, 1.03, 1.1, 0.35, 0.75, -0.5, 0.1, -1.1)
    cut = blob(*right, -0.5, -0.85, -0.5, -0.2, -1.18, 0.3, -0.6, 1)
    meat = (186, 58, 62)
    streaks = ((0.3, 0.6, 0.5, 0.4, 0.6, 0.1), (0, -0.6, 0.2, -0.35, 0.42, -0.22))
    return [
        Path(cut, _FAT, dark(meat), 0.08),
        Path(tuple((x * 0.85, y * 0.86 + 0.02) for x, y in cut), meat),
        *(stroke(line(*streak), light(meat, 0.4), 0.1) for streak in streaks),
        Path(oval(-0.2, 0.36, 0.24, 0.21), WHITE),
        Path(oval(-0.2, 0.36, 0.11, 0.095), (232, 190, 170)),
    ]


def pill(colour: Colour) -> list[Path]:
    def half(start: float) -> Points:
        side = math.copysign(1, -start)
        end = arc(0.56 * side, 0, 0.42, 0.56, start, start + 180, 12)
        return moved(((0, -0.56 * side), *end, (0, 0.56 * side)), angle=0.42)

    return [
        Path(half(-90), WHITE, dark(colour)),
        solid(half(90), colour),
        stroke(moved(line(-0.6, 0.28, -0.2, 0.28), angle=0.42), light(colour, 0.6), 0.1),
    ]


def dynamite(colour: Colour) -> list[Path]:
    rays = [(0.3, 0.12)[n % 2] for n in range(12)]
    spark = tuple(
        (0.82 + 0.56 * ray * math.cos(n * math.pi / 6), 0.68 + ray * math.sin(n * math.pi / 6))
        for n, ray in enumerate(rays)
    )
    return [
        stroke(arc(0.56, 0.6, 0.26, 0.6, -90, 0, 8), INK, 0.09),
        *(solid(rounded(-0.99, y - 0.32, 0.62, y + 0.32, 0.1), colour) for y in (-0.65, 0, 0.65)),
        *(stroke(line(-0.88, y, 0.5, y), light(colour), 0.09) for y in (-0.52, 0.13, 0.78)),
        *(Path(rectangle(x, -0.99, x + 0.14, 0.99), INK) for x in (-0.66, 0.15)),
        Path(spark, (255, 204, 48), (235, 120, 20), 0.05),
    ]


def medkit(colour: Colour) -> list[Path]:
    green = (30, 160, 100)
    return [
        stroke(line(-0.35, 0.6, -0.3, 0.92, 0.3, 0.92, 0.35, 0.6), INK, 0.16),
        solid(rounded(-1, -1, 1, 0.68, 0.16), (250, 250, 250)),
        Path(rectangle(-0.18, -0.7, 0.18, 0.38), green),
        Path(rectangle(-0.54, -0.34, 0.54, 0.02), green),
    ]


def soldier(colour: Colour, injured: bool = False) -> list[Path]:
    def limb(*numbers: float) -> list[Path]:
        return [stroke(line(*numbers), dark(colour), 0.68), stroke(line(*numbers), colour, 0.54)]

    arm = (0.45, 0.3, 0.74, 0.06, 0.1, 0.04) if injured else (0.45, 0.3, 0.78, 0.42, 0.76, 0.66)
    mouth = (
        arc(0, 0.46, 0.11, 0.04, 20, 160, 6) if injured else arc(0, 0.53, 0.13, 0.05, 200, 340, 6)
    )
    paths = [
        *(path for x in (-0.24, 0.24) for path in limb(x, -0.2, x * 1.1, -0.82)),
        *(Path(rounded(x, -1, x + 0.52, -0.84, 0.05), INK) for x in (-0.58, 0.06)),
        *limb(-0.45, 0.3, -0.76, -0.14),
        solid(rounded(-0.48, -0.3, 0.48, 0.4, 0.08), colour),
        Path(rectangle(-0.48, -0.22, 0.48, -0.14), INK),
        *limb(*arm),
        solid(oval(0, 0.64, 0.4, 0.235), _SKIN),
        *(Path(oval(x, 0.62, 0.05, 0.03, 10), INK) for x in (-0.15, 0.15)),
        stroke(mouth, INK),
    ]
    if not injured:
        return [*paths, solid(arc(0, 0.72, 0.5, 0.27, 0, 180, 12), dark(colour, 0.2))]
    return [
        *paths,
        solid(line(-0.3, 0.4, 0.72, 0.1, 0.66, -0.06, 0, -0.06), WHITE, 0.05),
        solid(arc(0, 0.7, 0.43, 0.26, 0, 180, 12), WHITE, 0.05),
        Path(oval(0.14, 0.81, 0.12, 0.06, 12), _RED),
    ]


def injured_soldier(colour: Colour) -> list[Path]:
    return soldier(colour, injured=True)


def lava(colour: Colour) -> list[Path]:
    flame = (0, -0.8, 0.75, -0.62, 0.55, 0.2, 0.3, 0.1, 0.08, 0.84, 0.04, 0.84, -0.22, 0.2)
    outline = blob(*flame, -0.45, 0.42, -0.75, -0.55)
    return [
        solid(_SQUARE, (206, 62, 24)),
        Path(outline, (255, 150, 30)),
        Path(tuple((x * 0.52, y * 0.55 - 0.28) for x, y in outline), (255, 228, 110)),
    ]


def ice(colour: Colour) -> list[Path]:
    spoke = (line(0, 0, 0, 0.7), line(-0.18, 0.58, 0, 0.4, 0.18, 0.58))
    flake = [moved(part, angle=n * math.pi / 3) for n in range(6) for part in spoke]
    return [solid(_SQUARE, (140, 205, 240)), *(stroke(part, WHITE, 0.13) for part in flake)]


def bowling_ball(colour: Colour) -> list[Path]:
    holes = ((0.1, 0.52), (0.48, 0.36), (0.16, -0.02))
    return [
        solid(oval(0, 0, 1, steps=48), (52, 60, 104)),
        *(Path(oval(x, y, 0.12, steps=14), (205, 212, 235)) for x, y in holes),
        stroke(arc(0, 0, 0.78, 0.78, 125, 190, 8), (110, 120, 175), 0.14),
    ]


def dispenser(colour: Colour) -> list[Path]:
    return [
        solid(rounded(-1, -1, 1, 1, 0.15), _STEEL),
        Path(oval(0, 0.25, 0.56), WHITE),
        Path(oval(0, 0.18, 0.33), _RED),
        stroke(line(0, 0.48, 0.16, 0.64), _LEAF, 0.1),
        Path(rounded(-0.65, -0.8, 0.65, -0.5, 0.1), INK),
    ]


def nozzle(colour: Colour) -> list[Path]:
    return [
        solid(line(-1, 1, 1, 1, 1, 0.5, 0.4, 0.05, -0.4, 0.05, -1, 0.5), _STEEL, 0.05),
        solid(blob(-0.02, 0, 0.02, 0, 0.62, -0.72, 0, -1.08, -0.62, -0.72), (60, 150, 235), 0.04),
    ]
