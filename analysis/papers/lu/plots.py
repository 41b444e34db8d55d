"""The picture of the paper's predictions."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from analysis import style
from analysis.papers.lu.claims import Replication
from analysis.papers.lu.experiments import COMPARED


def plot_predictions(replication: Replication) -> Figure:
    """Draw the support for each condition of the paper's three experiments.

    Args:
        replication: The result of `replicate_causal`.

    Returns:
        A figure with a row for each prior and a column for each experiment.
    """
    experiments = replication.predictions.groupby("experiment")
    figure = style.new_figure(13, 6.5)
    panels = figure.subplots(
        2, 3, sharex="col", width_ratios=[len(rows) + 2 for _, rows in experiments]
    )
    for row, prior in zip(panels, COMPARED, strict=True):
        row[0].set_ylabel(f"Support under {prior}")
        for axes, (number, rows) in zip(row, experiments, strict=True):
            for way, ink, hatch in (
                ("generative", style.SKY, ""),
                ("preventive", style.ORANGE, "//"),
            ):
                chosen = (rows["direction"] == way).to_numpy()
                bars = np.flatnonzero(chosen), rows[prior][chosen]
                drawn = axes.bar(*bars, color=ink, hatch=hatch, edgecolor="white", label=way)
                axes.bar_label(drawn, fmt="%.1f", fontsize=8)
            axes.set_xticks(
                range(len(rows)), rows["condition"], rotation=60, ha="right", rotation_mode="anchor"
            )
            axes.axhline(0, color=style.GREY, linewidth=0.8)
            axes.margins(y=0.1)
            style.hide_top_and_right(axes)
            if prior == COMPARED[0]:
                whose = rows["tables"].iloc[0]
                axes.set_title(f"Experiment {number}'s design\n{whose} tables", fontsize="medium")
    panels[0, 0].legend(frameon=False, loc="upper left")
    figure.supxlabel("Cases with the effect: without the cause → with it", fontsize="medium")
    return figure
