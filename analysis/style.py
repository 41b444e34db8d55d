"""The look that all plots share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#6B6B6B"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")  # so that series stay apart in black and white


def new_figure(width: float = 7.0, height: float = 4.0) -> "Figure":
    """Make a figure that needs no screen and leaves pyplot's global state alone."""
    from analysis.notebook_figure import NotebookFigure  # slow to load, unlike the colours

    return NotebookFigure(figsize=(width, height), layout="constrained")


def hide_top_and_right(axes: "Axes") -> None:
    """Leave only the two sides of a plot's frame that carry its scales."""
    axes.spines[["top", "right"]].set_visible(False)


def literal(text: object) -> str:
    """Keep a user's text as text: no mathtext, and no control characters, which break an SVG."""
    shown = (char if char.isprintable() else repr(char)[1:-1] for char in str(text))
    return "".join(shown).replace("$", r"\$")
