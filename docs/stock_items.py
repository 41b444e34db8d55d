"""Draw stock-items.png from the catalogue: `python docs/stock_items.py`."""

from pathlib import Path

from mocks import view
from mocks.sim import Game
from mocks.view.shapes import Text, bounds_of
from pagiclient.protocol.codec import TEXT
from pagiclient.scenes import STOCK

COLUMNS, CELL, CAPTION, MARGIN = 7, 11.2, 3.9, 1.2  # world units, so that all share one scale
PIXELS_PER_UNIT = 20
INK, QUIET = (28, 37, 48), (76, 94, 114)


def dropped(name: str) -> view.Picture:
    game = Game(TEXT)
    before = view.picture_of(game)
    game.world.drop(name, 0, 50)
    return [figure for figure in view.picture_of(game) if figure not in before]


def cell(figures: view.Picture, name: str, about: str, x: float, floor: float) -> view.Picture:
    """The figures, standing on `floor` and centred on `x`, with a caption."""
    corners = [corner for f in figures for corner in (f.bounds()[:2], f.bounds()[2:])]
    left, bottom, right, _ = bounds_of(tuple(corners))
    dx, dy = x - (left + right) / 2, floor - bottom
    caption = view.Look(
        (Text(name, (0, -1), 1, CELL - 0.4, INK), Text(about, (0, -2.2), 0.85, CELL - 0.4, QUIET)),
        body=(((-CELL / 2, -CAPTION), (CELL / 2, 0)),),
    )
    return [*(f._replace(x=f.x + dx, y=f.y + dy) for f in figures), view.Figure(caption, x, floor)]


def main() -> None:
    guy = view.picture_of(Game(TEXT))[-5:]
    entries = [(5.0, guy, "PAGI guy", "2.28 across, mass 50")]
    for item in STOCK.values():
        mass = "fixed" if item.mass is None else f"mass {item.mass:g}"
        about = f"{item.width:g} x {item.height:g}, {mass}"
        entries.append((item.height, dropped(item.name), item.name, about))
    entries.sort(key=lambda entry: (entry[0] > 3, entry[0] > 6))  # rows of like height
    picture, y = [], 0.0
    for start in range(0, len(entries), COLUMNS):
        row = entries[start : start + COLUMNS]
        y -= max(height for height, *_ in row) + MARGIN
        for column, (_, figures, name, about) in enumerate(row):
            picture += cell(figures, name, about, (column + 0.5) * CELL, y)
        y -= CAPTION
    width, height = COLUMNS * CELL + MARGIN, -y
    size = round(width * PIXELS_PER_UNIT), round(height * PIXELS_PER_UNIT)
    image = view.paint(picture, (COLUMNS * CELL / 2, y / 2, width, height), size)
    image.save(Path(__file__).with_name("stock-items.png"), optimize=True)


if __name__ == "__main__":
    main()
