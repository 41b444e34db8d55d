"""Pictures of priors, posteriors, learning and fits."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from analysis import style
from analysis.causal.constants import DIRECTIONS
from analysis.causal.counts import Counts, as_counts
from analysis.causal.evidence import generative_share
from analysis.causal.frames import causal_table, running_counts
from analysis.causal.posterior import log_densities
from analysis.causal.priors import DATA_PRIOR, PERSON_PRIOR, PRIORS, Prior, named_prior
from analysis.errors import InputError

_NO_DATA = np.zeros(4, dtype=np.int64)
_PIXELS = 400
_DENSITY = "Density, as a share of the panel's highest"


def plot_priors(priors: Iterable[str] = PRIORS) -> Figure:
    """Draw each prior over (w0, w1), for a generative and for a preventive cause."""
    priors = list(priors)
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
    """Draw the prior over (w0, w1) beside one table's posterior, supposing a link."""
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


def plot_learning(
    cause: ArrayLike,
    effect: ArrayLike,
    direction: str | None = None,
    priors: Sequence[str] = (DATA_PRIOR, PERSON_PRIOR),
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
