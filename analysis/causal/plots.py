"""Pictures of priors, posteriors, learning, fits and the paper's predictions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from analysis import style
from analysis.causal.counts import Counts, as_counts
from analysis.causal.evidence import generative_share
from analysis.causal.fitting import GROUP, RatingFit, heading
from analysis.causal.frames import causal_table, running_counts
from analysis.causal.names import DIRECTIONS, MODELS, PRIORS
from analysis.causal.posterior import log_densities
from analysis.causal.priors import Prior, named_prior
from analysis.causal.replication import COMPARED, Replication
from analysis.errors import InputError

MAX_GROUPS = 30

_INKS = dict(zip(MODELS, style.PALETTE, strict=True))
_NO_DATA = np.zeros(4, dtype=np.int64)
_PIXELS = 400
_DENSITY = "Density, as a share of the panel's highest"


def plot_priors(priors: Sequence[str] = PRIORS) -> Figure:
    """Draw each prior over (w0, w1), for a generative and for a preventive cause."""
    figure = style.new_figure(1 + 2.5 * len(priors), 5.2)
    panels = figure.subplots(2, len(priors), squeeze=False)
    for row, direction in zip(panels, DIRECTIONS, strict=False):
        for axes, name in zip(row, priors, strict=True):
            image = _density(axes, _NO_DATA, named_prior(name), direction)
            axes.set_title(f"{name}, {direction}", fontsize="medium")
            axes.label_outer()
    figure.colorbar(image, ax=panels, label=_DENSITY)
    return figure


def plot_posterior(
    e1_c1: int,
    e0_c1: int,
    e1_c0: int,
    e0_c0: int,
    direction: str = "generative",
    prior: str = "ns",
    *,
    alpha: float | None = None,
    beta: float | None = None,
) -> Figure:
    """Draw the prior over (w0, w1) beside one table's posterior, supposing a link."""
    table, model = as_counts(e1_c1, e0_c1, e1_c0, e0_c0), named_prior(prior, alpha, beta)
    if table.ndim > 1:
        raise InputError("a posterior is drawn for one table, so each count must be one number")
    share = generative_share(table[:, None], direction, model)[0]
    shares = {"generative": share, "preventive": 1 - share}
    ways = list(shares) if direction == "unknown" else [direction]

    figure = style.new_figure(8, 0.6 + 3.3 * len(ways))
    panels = figure.subplots(len(ways), 2, squeeze=False)
    for (before, after), way in zip(panels, ways, strict=True):
        _density(before, _NO_DATA, model, way)
        image = _density(after, table, model, way, zoom=True)
        weight = f" ({shares[way]:.0%} of the belief)" if len(ways) > 1 else ""
        before.set_title(f"Prior, {way}", fontsize="medium")
        after.set_title(f"Posterior, {way}{weight}", fontsize="medium")
    figure.colorbar(image, ax=panels, label=_DENSITY)
    a, b, c, d = table
    figure.suptitle(
        f"Effect in {a:,} of {a + b:,} cases with the cause, {c:,} of {c + d:,} without\n"
        f"Prior: {model.label} ({model.strength_is})",
        fontsize="medium",
    )
    return figure


def plot_learning(
    cause: ArrayLike,
    effect: ArrayLike,
    direction: str = "generative",
    priors: Sequence[str] = COMPARED,
) -> Figure:
    """Draw support trial by trial, from whether the cause and the effect were present in each."""
    counts = running_counts(cause, effect)
    return plot_growth(*(causal_table(counts, direction, prior) for prior in priors))


def plot_growth(*results: pd.DataFrame) -> Figure:
    """Draw the support in results of `causal_table` whose rows are running counts."""
    figure = style.new_figure()
    axes = figure.subplots()
    for result, ink, dashes in zip(results, style.PALETTE, ["-", "--", "-.", ":"], strict=False):
        if result.empty:
            raise InputError("there are no trials to draw")
        first = result.iloc[0]
        label = f"{first['direction']}, {first['prior']} ({first['strength_is']})"
        axes.plot(range(1, len(result) + 1), result["support"], dashes, color=ink, label=label)
    axes.set(xlabel="Trials seen", ylabel="Support (log odds of a link)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.axhline(0, color=style.GREY, linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure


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


def plot_predictions(replication: Replication) -> Figure:
    """Draw the support for each condition, with a row for each prior."""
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
            axes.spines[["top", "right"]].set_visible(False)
            if prior == COMPARED[0]:
                whose = rows["tables"].iloc[0]
                axes.set_title(f"Experiment {number}'s design\n{whose} tables", fontsize="medium")
    panels[0, 0].legend(frameon=False, loc="upper left")
    figure.supxlabel("Cases with the effect: without the cause → with it", fontsize="medium")
    return figure


def _density(
    axes: Axes, table: Counts, prior: Prior, direction: str, *, zoom: bool = False
) -> AxesImage:
    """Shade the unit square, or with `zoom` close in on a density that would be a mere dot."""
    preventive = direction == "preventive"
    box = np.array([[0.0, 1.0], [0.0, 1.0]])
    while True:
        edges = np.linspace(box[:, 0], box[:, 1], _PIXELS + 1)
        w0, w1 = (edges[1:] + edges[:-1]).T / 2
        peaks = log_densities(table, prior, preventive, 1 - w0 if preventive else w0, w1[:, None])
        density = np.exp(peaks - peaks.max()).sum(axis=0)
        seen = np.array([np.flatnonzero(density.max(axis=i) > 1e-5)[[0, -1]] for i in (0, 1)])
        narrow = np.ptp(seen, axis=1) < _PIXELS / 8
        if not (zoom and narrow.any()):
            break
        closer = np.take_along_axis(edges.T, np.add(seen, [-2, 3]).clip(0, _PIXELS), axis=1)
        box[narrow] = closer[narrow]
    axes.set(xlabel="Background's strength, w0", ylabel="Candidate's strength, w1")
    axes.locator_params(nbins=4)
    left, right, bottom, top = box.ravel()
    shades = PowerNorm(0.5, 0, 1)  # on a linear scale the peaks of ns all but vanish
    return axes.imshow(
        density / density.max(),
        "Blues",
        shades,
        aspect="auto",
        origin="lower",
        extent=(left, right, bottom, top),
    )
