"""A picture of ratings against each model's predictions."""

import numpy as np
from matplotlib.figure import Figure

from analysis import style
from analysis.causal.names import MODELS
from analysis.errors import InputError
from analysis.fitting.scores import GROUP, RatingFit, heading

MAX_GROUPS = 30

_INKS = dict(zip(MODELS, style.PALETTE, strict=True))


def plot_fit(fit: RatingFit) -> Figure:
    """Draw ratings against predictions, with a row for each group and a column for each model."""
    scores, points = fit.scores.groupby(GROUP, sort=False), fit.points
    if len(scores) > MAX_GROUPS:
        raise InputError(f"a picture holds {MAX_GROUPS} groups at most, not {len(scores)}")
    columns = fit.scores["model"].nunique()
    figure = style.new_figure(max(0.6 + 1.9 * columns, 6), 2.7 * len(scores))
    strips = figure.subfigures(len(scores), squeeze=False)[:, 0]
    for strip, (key, group) in zip(strips, scores, strict=True):
        strip.suptitle(style.literal(heading(group)), fontsize="medium", fontweight="bold")
        strip.supxlabel("Transformed prediction, on the ratings' scale", fontsize="small")
        panels = strip.subplots(1, columns, sharex=True, sharey=True, squeeze=False)[0]
        panels[0].set_ylabel("Rating")
        rated = points[(points[GROUP] == list(key)).all(axis="columns")]
        for axes, score in zip(panels, group.to_dict("records"), strict=True):
            model = score["model"]
            dots = rated[rated["model"] == model]
            axes.scatter(dots["fitted"], dots["rating"], s=14, color=_INKS[model], alpha=0.8)
            axes.plot(*[dots["rating"].agg(["min", "max"])] * 2, color=style.GREY, linewidth=0.6)
            numbers = f"r = {score['r']:.2f}, γ = {score['gamma']:.2f}"
            axes.set_title(f"{model}\n{'no fit' if np.isnan(score['r']) else numbers}", fontsize=9)
            axes.spines[["top", "right"]].set_visible(False)
    return figure
