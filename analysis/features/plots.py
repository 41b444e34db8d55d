"""Each feature's wins against the number of examples."""

from __future__ import annotations

import textwrap
from collections.abc import Hashable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis import style
from analysis.checks import check_column_name
from analysis.errors import InputError, listed
from analysis.tables import name_key, require_column

# A line for "red" that is drawn in blue would be misread.
_OWN_INKS = {
    "red": style.VERMILION,
    "green": style.GREEN,
    "blue": style.BLUE,
    "orange": style.ORANGE,
    "purple": style.PURPLE,
    "black": "black",
}
_INKS = ("black", style.ORANGE, style.BLUE, style.GREEN, style.VERMILION, style.PURPLE, style.SKY)
_NEEDED = {"n_examples", "epochs", "feature", "wins"}
_CHARACTERS_PER_INCH = 11
_MOST_TICKS = 6
_MOST_PANELS = 60


def plot_wins(wins: pd.DataFrame, by: str | None = None) -> Figure:
    """Draw each feature's wins against the number of examples.

    There is a panel for each number of epochs. The dashed line shows what a feature would win by
    chance. Of many features, the seven with most wins are drawn.

    Args:
        wins: The result of `feature_wins`. If it has the columns `low` and `high`, they are drawn
            as bands.
        by: A column whose values each get a row of panels. By default it is the column `reading`,
            if there is one.

    Returns:
        The figure.

    Raises:
        InputError: If `wins` lacks a column, has nothing to draw, or needs over 60 panels.
    """
    if not isinstance(wins, pd.DataFrame) or not _NEEDED.issubset(wins.columns):
        raise InputError(
            f"wins must be a table from feature_wins, with the columns {listed(sorted(_NEEDED))}"
        )
    check_column_name("by", by)
    by = by and require_column(wins, by)
    by = by or ("reading" if "reading" in wins else None)
    groups = list(wins.groupby(by, sort=False)) if by else [("", wins)]
    shape = len(groups), wins["epochs"].nunique()
    if not 0 < shape[0] * shape[1] <= _MOST_PANELS:
        raise InputError(f"a plot has 1 to {_MOST_PANELS} panels, not {shape[0] * shape[1]:,}")
    totals = wins.groupby("feature", sort=False)["wins"].sum()
    inks = _inks(totals.index[totals.rank(method="first", ascending=False) <= len(_INKS)])

    width = max(4.0, 0.8 + 2.1 * shape[1])
    characters = int(width * _CHARACTERS_PER_INCH)
    labels = [_wrapped(name, characters - 8) for name in inks] + ["chance"]
    across = max(1, characters // (max(map(len, labels)) + 8))
    legend_lines = sum(label.count("\n") + 1 for label in labels) / across
    figure = style.new_figure(width, 0.9 + 2.2 * shape[0] + 0.22 * legend_lines)
    panels = figure.subplots(*shape, sharex=True, sharey=True, squeeze=False)
    for row, (group, rows) in zip(panels, groups, strict=True):
        for axes, (epochs, cells) in zip(row, rows.groupby("epochs"), strict=True):
            title = f"{_wrapped(group, 22)}\n" if by else ""
            axes.set_title(f"{title}{epochs} epoch{'' if epochs == 1 else 's'}", fontsize="medium")
            iterations = cells["wins"].sum() // cells["n_examples"].nunique()
            _draw(axes, cells, inks, chance=iterations / cells["feature"].nunique())
        row[0].set_ylabel(f"Wins in {iterations:,}")
    panels[0, 0].set_ylim(bottom=-0.03 * panels[0, 0].get_ylim()[1])
    for axes in panels[-1]:
        axes.set_xlabel("Examples")
    if len(sizes := wins["n_examples"].unique()) <= _MOST_TICKS:
        panels[0, 0].set_xticks(sizes)
    else:
        panels[0, 0].xaxis.set_major_locator(MaxNLocator(_MOST_TICKS - 2, integer=True))

    note = f"Top {len(inks)} of {len(totals):,}" if len(inks) < len(totals) else None
    lines = panels[0, 0].lines
    figure.legend(
        lines, labels, title=note, ncols=across, loc="outside lower center", frameon=False
    )
    return figure


def _inks(names: pd.Index) -> dict[Hashable, str]:
    inks = {name: _OWN_INKS.get(name_key(name)) for name in names}
    spare = (ink for ink in _INKS if ink not in inks.values())
    return {name: ink or next(spare) for name, ink in inks.items()}


def _wrapped(text: object, width: int) -> str:
    return "\n".join(map(style.literal, textwrap.wrap(str(text), width, max_lines=3)))


def _draw(axes: Axes, cells: pd.DataFrame, inks: dict[Hashable, str], chance: float) -> None:
    for (name, ink), marker in zip(inks.items(), style.MARKERS, strict=False):
        line = cells[cells["feature"] == name]
        axes.plot(line["n_examples"], line["wins"], color=ink, marker=marker, markersize=5)
        if "low" in line:
            band = line["n_examples"], line["low"], line["high"]
            axes.fill_between(*band, color=ink, alpha=0.15, linewidth=0)
    axes.axhline(chance, color=style.GREY, linestyle="--", linewidth=1, zorder=1)
    style.hide_top_and_right(axes)
    axes.grid(axis="y", alpha=0.3)
