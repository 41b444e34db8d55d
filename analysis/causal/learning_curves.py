"""Pictures of support as it grows, trial by trial."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from analysis import style
from analysis.causal.columns import Codes
from analysis.causal.priors import DATA_PRIOR, PERSON_PRIOR, named_prior
from analysis.causal.results import PERSON_COLUMNS, Model, with_results
from analysis.causal.tally import running_counts
from analysis.checks import as_names
from analysis.errors import InputError

_MOST_PANELS = 12  # more groups than this share one
_PANELS_ACROSS = 3
_DASHES = "-", "--", "-.", ":"


def plot_learning(
    cause: ArrayLike,
    effect: ArrayLike,
    direction: str | None = None,
    priors: Sequence[str] = (DATA_PRIOR, PERSON_PRIOR),
) -> Figure:
    """Draw how support changes as the trials come in.

    Args:
        cause: For each trial, whether the cause was present: True or False, or 1 or 0.
        effect: For each trial, whether the effect occurred.
        direction: "generative", "preventive" or "unknown". By default the trials so far decide it.
            If it changes along the way, the preventive stretches are shaded.
        priors: The names of the priors to draw.

    Returns:
        A figure with a line for each prior.

    Raises:
        InputError: If there are no trials, a value is neither yes nor no, or the direction or a
            prior is unknown.
    """
    counts = running_counts(cause, effect)
    priors = as_names("priors", priors)
    if not priors:
        raise InputError("there must be at least one prior to draw")
    return plot_running([with_results(counts, Model(direction, prior)) for prior in priors])


def plot_running(
    results: Sequence[pd.DataFrame], by: Sequence[str] = (), groups: Codes | None = None
) -> Figure:
    """Draw results for the same running counts. `groups` numbers the values of the columns `by`."""
    if not results or results[0].empty:
        raise InputError("there are no trials to draw")
    first = results[0]
    lines = {result["prior"].iloc[0]: result["support"].to_numpy() for result in results}
    if PERSON_COLUMNS[0] in first:
        lines.setdefault(PERSON_PRIOR, first[PERSON_COLUMNS[0]].to_numpy())
    members = first.groupby(np.zeros(len(first)) if groups is None else groups).indices.values()
    directions = first["direction"].to_numpy()
    is_mixed = len(set(directions)) > 1

    is_crowd = len(members) > _MOST_PANELS
    figure, panels = _panels(1 if is_crowd else len(members))
    for number, rows in enumerate(members):
        axes, trials = panels[number % len(panels)], np.arange(1, len(rows) + 1)
        for place, (label, support) in enumerate(lines.items()):
            prior, dashes = named_prior(label), _DASHES[place % len(_DASHES)]
            name = f"{label} ({prior.strength_is})"
            ink, opacity = prior.family.colour, 0.4 if is_crowd else 1
            axes.plot(trials, support[rows], dashes, color=ink, alpha=opacity, label=name)
        if by and not is_crowd:
            names = ", ".join(f"{column} {first[column].iloc[rows[0]]}" for column in by)
            axes.set_title(style.literal(names), fontsize="medium")
        if is_mixed and not is_crowd:
            _shade(axes, directions[rows] == "preventive")

    for axes in panels:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.axhline(0, color=style.GREY, linewidth=0.8)
        style.hide_top_and_right(axes)
    handles, labels = panels[0].get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    title = f"Direction: {'varies from trial to trial' if is_mixed else directions[0]}"
    if is_crowd:
        title += f". A line for each of {len(members):,} groups"
    figure.legend(
        legend.values(), legend, title=title, loc="outside upper center", ncols=3, frameon=False
    )
    figure.supxlabel("Trials seen", fontsize="medium")
    figure.supylabel("Support (log odds of a link)", fontsize="medium")
    return figure


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    across, down = min(count, _PANELS_ACROSS), math.ceil(count / _PANELS_ACROSS)
    figure = style.new_figure(max(7, 3.2 * across), max(4, 1 + 2.2 * down))
    panels = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def _shade(axes: Axes, preventive: ArrayLike) -> None:
    edges = np.flatnonzero(np.diff(np.asarray(preventive, dtype=int), prepend=0, append=0))
    stretches = [(start + 0.5, stop - start) for start, stop in edges.reshape(-1, 2)]
    axes.broken_barh(
        stretches, (0, 1), transform=axes.get_xaxis_transform(), color="0.9", label="preventive"
    )
