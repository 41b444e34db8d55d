"""The paper's figure: wins against the number of examples."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis import style
from analysis.features.examples import COLOURS

# A line for a colour that is drawn in another colour would be misread.
_FLOATING_INKS = {
    "mass": "black",
    "area": style.ORANGE,
    **dict(zip(COLOURS, (style.VERMILION, style.GREEN, style.BLUE), strict=True)),
}
_LEGEND_CHARACTERS = 90  # about what fits across the figure


def plot_wins(wins: pd.DataFrame) -> Figure:
    """Draw the result of `feature_wins`, with a panel for each number of epochs.

    A `reading` column gives a row of panels to each reading, and `low` and `high` give bands.
    Of many features, the seven with most wins are drawn.
    """
    totals = wins.groupby("feature", sort=False)["wins"].sum()
    shown = totals.index[totals.rank(method="first", ascending=False) <= len(style.PALETTE)]
    inks = {name: _FLOATING_INKS[name] for name in shown if name in _FLOATING_INKS}
    spare = (ink for ink in style.PALETTE if ink not in inks.values())
    inks = {name: inks.get(name) or next(spare) for name in shown}

    readings = wins.groupby("reading", sort=False) if "reading" in wins else [("", wins)]
    figure = style.new_figure(7.5, 1.3 + 2.4 * len(readings))
    shape = len(readings), wins["epochs"].nunique()
    panels = figure.subplots(*shape, sharex=True, sharey=True, squeeze=False)
    for row, (reading, rows) in zip(panels, readings, strict=True):
        for axes, (epochs, cells) in zip(row, rows.groupby("epochs"), strict=True):
            title = f"{epochs} epoch{'' if epochs == 1 else 's'}"
            axes.set_title(f"{reading!s}, {title}" if reading else title, fontsize="medium")
            _draw(axes, cells, inks)
        iterations = cells["wins"].sum() // cells["n_examples"].nunique()
        row[0].set_ylabel(f"Wins in {iterations:,}")
    panels[0, 0].set_ylim(bottom=-0.03 * panels[0, 0].get_ylim()[1])
    for axes in panels[-1]:
        axes.set(xlabel="Examples", xticks=wins["n_examples"].unique())

    note = f"Top {len(shown)} of {len(totals):,}" if len(shown) < len(totals) else None
    labels = [style.literal(name) for name in shown]
    across = max(1, _LEGEND_CHARACTERS // (max(map(len, labels)) + 8))
    lines = panels[0, 0].lines
    figure.legend(
        lines, labels, title=note, ncols=across, loc="outside lower center", frameon=False
    )
    return figure


def _draw(axes: Axes, cells: pd.DataFrame, inks: dict[str, str]) -> None:
    for (name, ink), marker in zip(inks.items(), style.MARKERS, strict=False):
        line = cells[cells["feature"] == name]
        axes.plot(line["n_examples"], line["wins"], color=ink, marker=marker, markersize=5)
        if "low" in line:
            band = line["n_examples"], line["low"], line["high"]
            axes.fill_between(*band, color=ink, alpha=0.15, linewidth=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
