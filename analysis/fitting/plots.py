"""A picture of ratings against each model's predictions."""

import numpy as np
from matplotlib.figure import Figure

from analysis import style
from analysis.causal import BASELINES, PRIORS
from analysis.errors import InputError
from analysis.fitting.groups import GROUP
from analysis.fitting.results import RatingFit, score_groups

MAX_GROUPS = 30

_COLOURS = {name: family.colour for name, family in PRIORS.items()} | dict(
    zip(BASELINES, (style.PURPLE, style.SKY, style.GREY), strict=True)
)


def plot_fit(fit: RatingFit) -> Figure:
    """Draw mean ratings against predictions, with a row for each group and a column for each model.

    Args:
        fit: What `fit_ratings` returned. Groups that were too small to fit are not drawn.

    Returns:
        The figure. A model fits well where its dots lie close to the grey line.

    Raises:
        InputError: There are more than 30 groups to draw, or none.
    """
    groups = [pair for pair in score_groups(fit.scores) if pair[1]["r"].notna().any()]
    if not 0 < len(groups) <= MAX_GROUPS:
        raise InputError(f"a picture holds from 1 to {MAX_GROUPS} fitted groups, not {len(groups)}")
    columns = fit.scores["model"].nunique()
    figure = style.new_figure(max(0.6 + 1.9 * columns, 6), 2.8 * len(groups))
    strips = figure.subfigures(len(groups), squeeze=False)[:, 0]
    for strip, (heading, scores) in zip(strips, groups, strict=True):
        strip.suptitle(style.literal(heading), fontsize="medium", fontweight="bold", wrap=True)
        strip.supxlabel("Transformed prediction, on the ratings' scale", fontsize="small")
        panels = strip.subplots(1, columns, sharex=True, sharey=True, squeeze=False)[0]
        panels[0].set_ylabel("Mean rating")
        rated = fit.points[(fit.points[GROUP] == scores[GROUP].iloc[0]).all(axis="columns")]
        for axes, score in zip(panels, scores.to_dict("records"), strict=True):
            model = score["model"]
            dots, colour = rated[rated["model"] == model], _COLOURS[model.split()[0]]
            axes.scatter(dots["fitted"], dots["rating"], s=14, color=colour, alpha=0.8)
            axes.plot(*[dots["rating"].agg(["min", "max"])] * 2, color=style.GREY, linewidth=0.6)
            if not np.isnan(score["alpha"]) and "alpha" not in model:
                model += f", α = {score['alpha']:.3g}"
            numbers = f"r = {score['r']:.2f}, γ = {score['gamma']:.2f}"
            axes.set_title(f"{model}\n{'no fit' if np.isnan(score['r']) else numbers}", fontsize=9)
            style.hide_top_and_right(axes)
    return figure
