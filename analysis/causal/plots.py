"""Pictures of priors and posteriors."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from analysis import style
from analysis.causal.columns import counts_of
from analysis.causal.constants import DIRECTIONS, PAIR_COUNTS
from analysis.causal.counts import Counts, as_counts
from analysis.causal.evidence import generative_share
from analysis.causal.posterior import log_densities
from analysis.causal.priors import PRIORS, Prior, named_prior
from analysis.causal.two_causes import weigh_pair
from analysis.checks import as_names
from analysis.errors import InputError

_NO_DATA = np.zeros(4, dtype=np.int64)
_PIXELS = 400
_DENSITY = "Density, as a share of the panel's highest"


def plot_priors(priors: str | Iterable[str] | None = None) -> Figure:
    """Draw what each prior expects of the background's strength and the candidate's.

    Args:
        priors: The names of the priors to draw. By default all of them are drawn.

    Returns:
        A figure with a column for each prior, and a row for each of the two directions.

    Raises:
        InputError: If a prior is unknown, or the list is empty.
    """
    priors = list(PRIORS) if priors is None else as_names("priors", priors)
    if not priors:
        raise InputError("there must be at least one prior to draw")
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
    direction: str | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
) -> Figure:
    """Draw the belief about both strengths before and after one table of counts.

    Both pictures suppose that there is a link. Each count must be a single number.

    Args:
        e1_c1: How many cases had the cause and the effect.
        e0_c1: How many had the cause, but not the effect.
        e1_c0: How many had the effect without the cause.
        e0_c0: How many had neither.
        direction: "generative" if the cause would produce the effect, "preventive" if it would
            prevent it, or "unknown" to allow both. By default the counts decide, as in
            `causal_direction`.
        prior: "uniform", the default, analyses data. "ns", "ss" and "ss+" model a person.
            Parameters may follow the name, as in "ss alpha=10".
        alpha: How steeply the prior falls away from its peaks, from 0 to 700. By default it is 30
            for "ns", and 5 for "ss" and "ss+".
        beta: How much "ss+" favours strong causes. By default it is 20.

    Returns:
        A figure with the prior on the left and the posterior on the right.

    Raises:
        InputError: If a count is not a whole number from 0 to a billion, or another argument
            cannot be used.
    """
    table, model = as_counts(e1_c1, e0_c1, e1_c0, e0_c0), named_prior(prior, alpha, beta)
    if table.ndim > 1:
        raise InputError("a posterior is drawn for one table, so each count must be one number")
    share = generative_share(table[:, None], direction, model)[0]
    shares = {"generative": share, "preventive": 1 - share}
    ways = list(shares) if direction == "unknown" else ["generative" if share else "preventive"]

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


def plot_strengths(results: pd.DataFrame) -> Figure:
    """Draw the posterior of each candidate's strength, from results for two causes."""
    figure = style.new_figure()
    axes, strengths = figure.subplots(), np.linspace(0, 1, 2001)
    rows = zip(counts_of(results, PAIR_COUNTS).T, results.to_dict("records"), strict=True)
    for (table, row), ink, dashes in zip(rows, style.PALETTE[4:], ["-", "--"], strict=False):
        directions, prior = (row["direction"], row["other_direction"]), named_prior(row["prior"])
        density = weigh_pair(table, directions, prior, with_shape=True)[1].density()
        name = style.literal(row.get("cause", "candidate"))
        label = f"Cause {name}: {row['direction']}, support {row['support']:z.2f}"
        axes.plot(strengths, density(strengths), dashes, color=ink, linewidth=2, label=label)
    axes.set(xlabel="Strength, if it is a cause", ylabel="Posterior density", xlim=(0, 1), ylim=0)
    axes.set_title(f"Prior: {prior.label} ({prior.strength_is})", fontsize="medium")
    style.hide_top_and_right(axes)
    axes.legend(frameon=False)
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
