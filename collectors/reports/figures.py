"""Draw trials, and put a figure into a page."""

import io
import re
import textwrap
from collections.abc import Mapping
from typing import Any

import matplotlib
import pandas as pd
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis import style

MOST_DRAWN = 1000  # trials are random, so the first ones are a fair sample
_MOST_LABELS = 30
_LABEL_WIDTH = 26  # characters
_MARKS: dict[str, Any] = {"color": style.BLUE, "s": 24, "alpha": 0.85, "linewidths": 0}
# Text stays text, and the same figure gives the same bytes.
_SVG_SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "pagi"}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_PIXELS_PER_INCH = 110


def plot_trials(axes: Axes, trials: pd.DataFrame, x: str, y: str, **look: Any) -> None:
    """Draw a mark for each of the first 1,000 trials. In a report, a click on one plays it.

    Args:
        axes: Where to draw.
        trials: Rows of the `trials` table.
        x: The name of the column that runs across.
        y: The name of the column that runs up.
        **look: Passed to matplotlib's `scatter`, such as `color` or `marker`.
    """
    drawn = trials[pd.to_numeric(trials["trial"], errors="coerce") <= MOST_DRAWN]
    drawn = drawn.dropna(subset=[x, y])
    marks = axes.scatter(_places(drawn[x]), _places(drawn[y]), **_MARKS | look)
    marks.set_urls([f"#trial-{number}" for number in drawn["trial"]])
    style.hide_top_and_right(axes)
    if len(drawn) < len(trials.dropna(subset=[x, y])):
        axes.set_title(f"The first {MOST_DRAWN:,} trials", loc="left", fontsize="small")


def _places(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "iuf":
        return values
    common = values.isin(values.value_counts().index[:_MOST_LABELS])
    return values.where(common, "other").map(lambda label: style.literal(str(label)[:20]))


def axis_label(column: Mapping[str, Any], before: str = "") -> str:
    unit = f" ({column['unit']})" if column["unit"] else ""
    return wrapped_label(f"{before}{column['name']}{unit}")


def wrapped_label(text: str, width: int = _LABEL_WIDTH) -> str:
    """A user's text, on as many lines as it needs to fit beside a small plot."""
    if len(text) <= width:
        return style.literal(text)
    lines = textwrap.wrap(text.replace("_", " "), width, max_lines=3, placeholder="…")
    return "\n".join(map(style.literal, lines))


def as_markup(figure: Figure, description: str) -> Markup:
    """The figure as an `svg` element that shrinks with the page. matplotlib escapes its text."""
    drawing = io.StringIO()
    with matplotlib.rc_context(_SVG_SETTINGS):
        figure.savefig(drawing, format="svg", metadata=_NO_METADATA)
    opening, content = re.split(r"(<svg .*?>)", drawing.getvalue(), maxsplit=1)[1:]
    box = re.findall(r'viewBox=".*?"', opening)[0]
    width = round(figure.get_figwidth() * _PIXELS_PER_INCH)
    name = escape(figure.get_label() or description)
    size = f"width: {width}px; max-width: 100%"
    return Markup(f'<svg {box} style="{size}" role="img" aria-label="{name}">{content}')
