"""Accuracy, and the share of learners at each stage, against the number of examples."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from analysis import style
from analysis.errors import InputError
from analysis.explanations.causes import STAGES
from analysis.given_tables import as_table
from analysis.tables import require_column

_LINES = {  # the column, with its label, colour, marker and line
    "learner": ("Learner", "black", "o", "-"),
    "network": ("Paper's network", style.VERMILION, "s", "-"),
    "commonest": ("Commonest outcome", style.GREY, "", "--"),
}
_BANDS = dict(zip(STAGES, ("#F6DFA8", "#C5E4F6", "#7FCDB5"), strict=True))
_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_MOST_TICKS = 8
_MOST_GROUPS = 20
_LONGEST_TITLE = 40


def plot_stages(curves: pd.DataFrame, by: str | None = None) -> Figure:
    """Draw how often learners are right, and below it how many are at each stage.

    Args:
        curves: The result of `learning_curves`.
        by: For several results in one table, the column that tells them apart. Each of its
            values gets its own pair of panels.

    Returns:
        A matplotlib figure. Save it with its `savefig` method.

    Raises:
        InputError: `curves` is not such a result, or `by` has more than 20 values.
    """
    curves = as_table(curves)
    if missing := [name for name in ("examples", *_LINES, *STAGES) if name not in curves]:
        raise InputError(f"give the result of learning_curves; this has no column {missing[0]!r}")
    groups = list(curves.groupby(require_column(curves, by), sort=False)) if by else [("", curves)]
    if not 0 < len(groups) <= _MOST_GROUPS:
        raise InputError(f"a plot shows 1 to {_MOST_GROUPS} groups, not {len(groups):,}")
    across = min(len(groups), 4)
    down = -(-len(groups) // across)
    figure = style.new_figure(1.2 + 3.6 * across, 0.9 + 4.4 * down)
    panels = figure.subplots(2 * down, across, squeeze=False)
    pairs = [pair for row in range(0, 2 * down, 2) for pair in panels[row : row + 2].T]
    for (name, rows), (upper, lower) in zip(groups, pairs, strict=False):
        _draw(upper, lower, rows)
        if by:
            upper.set_title(style.literal(f"{by} {name!s}"[:_LONGEST_TITLE]), fontsize="medium")
    for upper, lower in pairs[len(groups) :]:
        upper.remove()
        lower.remove()
    handles = [*pairs[0][0].lines, *pairs[0][1].collections]
    figure.legend(handles=handles, ncols=2, loc="outside lower center", frameon=False)
    return figure


def _draw(upper: Axes, lower: Axes, curves: pd.DataFrame) -> None:
    examples = curves["examples"]
    for column, (label, colour, marker, line) in _LINES.items():
        look: dict[str, Any] = {
            "marker": marker,
            "linestyle": line,
            "markersize": 4,
            "clip_on": False,
        }
        upper.plot(examples, curves[column], label=label, color=colour, **look)
    shares, labels = curves[list(STAGES)].to_numpy().T, [stage.capitalize() for stage in STAGES]
    lower.stackplot(examples, shares, labels=labels, colors=_BANDS.values(), edgecolor=style.GREY)
    upper.set_ylabel("Right on new rows")
    upper.grid(axis="y", alpha=0.3)
    lower.set(ylabel="Learners at each stage", xlabel="Examples seen")
    ticks = [tick for tick in _TICKS if tick <= examples.max()]
    ticks = ticks if len(ticks) <= _MOST_TICKS else ticks[::3]
    for axes in upper, lower:
        axes.set(xscale="log", xlim=(1, max(2, examples.max())), ylim=(0, 1))
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        style.hide_top_and_right(axes)
