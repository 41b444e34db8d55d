"""How each outcome that is a number depends on each feature."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import chdtrc

from analysis import style
from collectors.reports.figures import axis_label, plot_trials
from collectors.reports.findings import Findings
from collectors.reports.section import Section
from collectors.reports.words import counted, listed, value_in_words

_MOST_PLOTS, _MOST_NAMED = 12, 2
_RISK = 0.05  # of naming any trend, if there is none

About = Mapping[str, Any]


class Trend(NamedTuple):
    p_value: float
    words: str


def measured_pairs(findings: Findings) -> list[tuple[About, About]]:
    """Each feature with each outcome that is a number."""
    measured = [c for c in findings.columns("outcome") if c["type"] in ("number", "integer")]
    return [(feature, outcome) for outcome in measured for feature in findings.columns("feature")]


def measurement_section(findings: Findings) -> Section:
    trials, pairs = findings.trials, measured_pairs(findings)[:_MOST_PLOTS]
    trends = sorted(trend(trials[str(f["name"])], trials[str(o["name"])]) for f, o in pairs)
    clear = [found.words for found in trends if found.p_value < _RISK / len(pairs)]
    features = [*dict.fromkeys(feature["name"] for feature, _ in pairs)]
    outcomes = listed(dict.fromkeys(outcome["name"] for _, outcome in pairs), "or the")
    return Section(
        "What do the measurements depend on?",
        "Each mark is one trial. Point at it to see its values, or click it to watch it.",
        *(_plot(trials, *pair) for pair in pairs),
        "A trend is named only if a test on ranks says that chance would give one as clear in "
        "fewer than 1 run in 20. That test misses a curve that rises and falls again, so look at "
        "the plots too.",
        finding=" ".join(clear[:_MOST_NAMED])
        or f"With {counted(len(trials), 'trial')}, this run does not show that the {outcomes} "
        f"depends on {'the ' + features[0] if len(features) == 1 else 'anything tested'}.",
    )


def trend(feature: pd.Series, outcome: pd.Series) -> Trend:
    """Spearman's test for a feature that is a number, and Kruskal and Wallis's for any other."""
    measured = outcome.astype(float)
    known = feature.notna() & np.isfinite(measured)
    x, y = feature[known], measured[known]
    if x.nunique() < 2 or y.nunique() < 2:
        return Trend(1.0, "")
    ranks = y.rank()
    if x.dtype.kind in "iuf":
        correlation = ranks.corr(x.rank())
        cut = x.median() if x.median() < x.max() else x[x < x.max()].max()
        above, below = (value_in_words(y[side].mean()) for side in (x > cut, x <= cut))
        return Trend(
            float(chdtrc(1, (len(y) - 1) * correlation**2)),
            f"The greater the {x.name}, the {'greater' if correlation > 0 else 'smaller'} the "
            f"{y.name}. It averaged {above} when the {x.name} was above {value_in_words(cut)}, "
            f"and {below} otherwise.",
        )
    explained = ranks.groupby(x).transform("mean").var() / ranks.var()
    means = y.groupby(x).mean()
    most, least = (
        f"{value_in_words(mean)} for “{value_in_words(label)}”"
        for label, mean in means.sort_values().iloc[[-1, 0]].items()
    )
    return Trend(
        chdtrc(len(means) - 1, (len(y) - 1) * explained),
        f"The {y.name} depended on the {x.name}. It averaged {most}, and {least}.",
    )


def _plot(trials: pd.DataFrame, feature: About, outcome: About) -> Figure:
    figure = style.new_figure(3.5, 2.8)
    figure.set_label(f"Each trial's {outcome['name']} against its {feature['name']}")
    axes = figure.subplots()
    plot_trials(axes, trials, feature["name"], outcome["name"])
    axes.set(xlabel=axis_label(feature), ylabel=axis_label(outcome))
    return figure
