"""What the report says about a run of the sensors task."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from analysis import style
from collectors import Details, Findings, Section, TrialPlayer, plot_trials
from collectors.reports import counted, listed

_STILL = 0.01  # a reading that varies by less than this is only creeping
_MOST_PLOTS, _OPEN_PLOTS, _MOST_NAMED = 12, 4, 5
_SENSED = {
    "BP": "his position",
    "S": "his speed",
    "A": "his tilt",
    "LP": "his left hand's position",
    "RP": "his right hand's position",
}
_DIRECTIONS = {"x": "across", "y": "upward"}


def sections(findings: Findings) -> Iterator[Section]:
    trials, readings = findings.trials, findings.columns("feature")
    trials = trials.assign(seconds=trials["timestamp"] - trials["timestamp"].min())
    changed = [about["name"] for about in readings if _has_changed(trials[about["name"]])]
    if not readings:
        answer = "He sensed only vision maps. The command pagi export --table sensors saves them."
    elif changed:
        answer = f"He sensed changes in {_in_words(changed)}."
    else:
        answer = "Nothing that he sensed changed."
    yield Section("What did PAGI guy sense?", finding=answer)

    missed = int(trials["missed"].sum())
    verdict = f"No, {missed:,} had to be skipped." if missed else "Yes."
    yield Section(
        "Were the readings taken on time?",
        "Each trial of this task is one reading of the sensors, so it lasts only a moment. To "
        "watch the whole run, give its recording to the command pagi render.",
        "A value is named by its sensor's code. BP is his position, S his speed and A his tilt. "
        "LP and RP are the positions of his hands. An x runs across, and a y upward.",
        TrialPlayer(),
        finding=f"{verdict} The run has {counted(len(trials), 'reading')}, taken over "
        f"{trials['seconds'].max():.1f} seconds.",
    )
    if plots := [_plot(trials, name) for name in changed[:_MOST_PLOTS]]:
        yield Section(
            "How many of the values changed?",
            "Each plot follows one of them through the run, with a mark for each reading.",
            *plots[:_OPEN_PLOTS],
            Details("More plots", *plots[_OPEN_PLOTS:]) if plots[_OPEN_PLOTS:] else "",
            finding=f"Of the {counted(len(readings), 'value')} in a reading, {len(changed):,} did.",
        )


def _in_words(columns: list[str]) -> str:
    codes = dict.fromkeys(name.partition("_")[0] for name in columns)
    named = [_SENSED.get(code, f"the sensor {code}") for code in codes]
    more = len(named) - _MOST_NAMED
    return listed(named[:_MOST_NAMED] + [counted(more, "more sensor")] * (more > 0))


def _has_changed(values: pd.Series) -> bool:
    if values.dtype.kind == "f":
        return bool(values.max() - values.min() > _STILL)
    return values.nunique() > 1


def _plot(trials: pd.DataFrame, name: str) -> Figure:
    code, _, field = name.partition("_")
    title = f"{_SENSED.get(code, code)}, {_DIRECTIONS.get(field, field)}"
    figure = style.new_figure(3.5, 2.4)
    figure.set_label(f"{title}, over time")
    axes = figure.subplots()
    plot_trials(axes, trials, "seconds", name, s=10)
    figure.suptitle(title[0].upper() + title[1:], fontsize="medium")
    axes.set(xlabel="Seconds", ylabel=name)
    return figure
