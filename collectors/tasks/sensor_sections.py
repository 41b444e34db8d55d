"""What the report says about a run of the sensors task."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from analysis import style
from collectors import Details, Findings, Section, TrialPlayer, plot_trials
from collectors.reports.figures import axis_label
from collectors.reports.measurement_section import About
from collectors.reports.words import counted, listed, value_in_words

_STILL = 0.01  # a reading that varies by less than this is only creeping
_MOST_PLOTS = 12


def sections(findings: Findings) -> Iterator[Section]:
    trials, readings = findings.trials, findings.columns("feature")
    trials = trials.assign(seconds=trials["timestamp"] - trials["timestamp"].min())
    changed = [about for about in readings if _has_changed(trials[about["name"]])]
    sampled = (
        f"His sensors were read {counted(len(trials), 'time')} in "
        f"{value_in_words(round(float(trials['seconds'].max()), 1))} seconds."
    )
    if not readings:
        verdict = "He sensed only vision maps, which pagi export --table sensors writes out."
    elif changed:
        verdict = (
            f"Of the {counted(len(readings), 'value')} that he sensed, {len(changed)} changed."
        )
    else:
        verdict = "Nothing that he sensed changed."
    yield Section("What did PAGI guy sense?", finding=f"{verdict} {sampled}")

    missed = int(trials["missed"].sum())
    yield Section(
        "Were the sensors read on time?",
        "Each trial of this task is one reading of the sensors, so it lasts only a moment. To "
        "watch the whole run, give its recording to the command pagi render.",
        TrialPlayer(),
        finding=f"No. The run fell behind and skipped {counted(missed, 'reading')}."
        if missed
        else "Yes. No reading was skipped.",
    )
    if changed:
        plots = [_plot(trials, about) for about in changed[:_MOST_PLOTS]]
        names = [about["name"] for about in changed]
        more = [f"{len(names) - _MOST_PLOTS:,} more"] if len(names) > _MOST_PLOTS else []
        yield Section(
            "Which values changed?",
            " ".join(f"{a['name']}: {a['description']}" for a in changed[:_MOST_PLOTS]),
            "Each mark is one reading.",
            *plots[:4],
            Details("More plots", *plots[4:]) if plots[4:] else "",
            finding=f"By their sensors' codes: {listed(names[:_MOST_PLOTS] + more)}.",
        )


def _has_changed(values: pd.Series) -> bool:
    if values.dtype.kind == "f":
        return bool(values.max() - values.min() > _STILL)
    return values.nunique() > 1


def _plot(trials: pd.DataFrame, about: About) -> Figure:
    figure = style.new_figure(3.5, 2.4)
    figure.set_label(f"{about['name']} over time")
    axes = figure.subplots()
    plot_trials(axes, trials, "seconds", about["name"], s=10)
    axes.set(xlabel="Seconds", ylabel=axis_label(about))
    return figure
