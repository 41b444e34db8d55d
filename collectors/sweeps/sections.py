"""The sections that the report of any task's sweep gets."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.special import stdtrit

from analysis import style
from analysis.arrays import Values
from collectors.reports.figures import axis_label, wrapped_label
from collectors.reports.section import Section
from collectors.reports.words import listed
from collectors.sweeps.effects import Setting, effect_of, evidence_needed, fewest_pairs
from collectors.sweeps.findings import SweepFindings
from collectors.sweeps.grid import describe, label
from collectors.sweeps.measures import Measure, mean

_MOST_PLOTS = 6  # for one setting
_MOST_TICKS = 12
_Z_95 = 1.96
_LEGEND_WIDTH, _TICK_WIDTH = 36, 18  # characters


def general_sections(findings: SweepFindings, measures: Sequence[Measure]) -> Iterator[Section]:
    """A section for each setting, the clearest effect first, and then the table."""
    varied = findings.varied
    settings = [Setting.among(varied, name) for name in varied if len(varied[name]) > 1]
    if not measures:
        finding = "The task has no column with the role “outcome”, so nothing can be compared."
        yield Section("What can be compared?", finding=finding)
    elif not settings:
        finding = "Each setting has only one value, so there is nothing to compare yet."
        yield Section("What can be compared?", finding=finding)
    else:
        needed = evidence_needed(settings, measures)
        compared = measures
        if findings.task.depends_on_earlier_trials:  # one lucky trial may then shift all the rest
            compared = [measure.by_run(len(findings.seeds)) for measure in measures]
        ranked = [_section(setting, compared, needed) for setting in settings]
        yield from (section for _, section in sorted(ranked, key=lambda pair: -pair[0]))
    yield Section(
        "What did each combination give?",
        "Each row is one combination of settings, with the trials of all its seeds together. The "
        "file trials.csv has every single trial, and pagi sweep --csv prints this table.",
        findings.summary.round({m.heading: 1 for m in measures if m.answer is not None}),
    )


def _section(setting: Setting, measures: Sequence[Measure], needed: float) -> tuple[float, Section]:
    by_outcome = [[*group] for _, group in itertools.groupby(measures, lambda m: m.column["name"])]
    ranked = [(max(effect_of(setting, m, needed) for m in group), group) for group in by_outcome]
    ranked.sort(key=lambda pair: -pair[0].evidence)
    clearest, *rest = (effect for effect, _ in ranked)
    others = " and ".join(setting.others[0])
    section = Section(
        f"What does {setting.name} change?",
        *(effect.sentence for effect in rest if effect.sentence),
        *(_plot(setting, group) for _, group in ranked[:_MOST_PLOTS]),
        "The bar through each point is its 95% confidence interval, which shows how far chance "
        "could move the point."
        + (f" Results are averaged over {others}, unless a value is named." if others else ""),
        finding=clearest.sentence or _nothing_clear(setting, measures, needed),
    )
    return clearest.evidence, section


def _nothing_clear(setting: Setting, measures: Sequence[Measure], needed: float) -> str:
    compared = listed(dict.fromkeys(f"“{measure.column['name']}”" for measure in measures))
    if measures[0].of_runs and measures[0].values.shape[-1] < (seeds := fewest_pairs(needed)):
        return (
            f"There are too few runs to tell whether {setting.name} changes {compared}. In this "
            "task each trial depends on the earlier ones, so only whole runs can be compared. "
            f"That takes at least {seeds} seeds."
        )
    return (
        f"Changing {setting.name} made no clear difference to {compared}. Any that you see could "
        "be chance. More trials or seeds might show an effect."
    )


def _plot(setting: Setting, measures: Sequence[Measure]) -> Figure:
    """The measures of one outcome, against the setting's values."""
    first, series = measures[0], _series(setting, measures)
    series = [(wrapped_label(name, _LEGEND_WIDTH), values) for name, values in series]
    legend_lines = sum(name.count("\n") + 1 for name, _ in series) if len(series) > 1 else 0
    figure = style.new_figure(4.4, 3.0 + 0.2 * legend_lines)
    figure.set_label(f"{first.column['name']} for each value of {setting.name}")
    axes = figure.subplots()
    places = np.array(setting.values if setting.is_number else range(len(setting.values)), float)
    for number, (name, values) in enumerate(series):
        # Between values that are not numbers there is nothing for a line to show.
        aside = 0 if setting.is_number else 0.08 * (number - (len(series) - 1) / 2)
        axes.errorbar(
            places + aside,
            mean(values, -1),
            _margins(values) if first.answer is None or first.of_runs else _share_margins(values),
            color=style.PALETTE[number],
            marker=style.MARKERS[number],
            linestyle="-" if setting.is_number else "none",
            label=f" {name}",  # matplotlib hides a label that starts with _
        )
    if not setting.is_number:
        step = -(-len(places) // _MOST_TICKS)
        names = [wrapped_label(label(value), _TICK_WIDTH) for value in setting.values[::step]]
        slanted = sum(map(len, names)) > 30
        figure.set_figheight(figure.get_figheight() + 0.8 * slanted)
        axes.set_xticks(
            places[::step], names, rotation=35 * slanted, ha="right" if slanted else "center"
        )
        axes.set_xlim(-0.5, len(places) - 0.5)
    if first.answer is None:
        axes.set_ylabel(axis_label(first.column, "Mean "))
    else:
        title = first.heading if len(measures) == 1 else f"{first.column['name']} (% of trials)"
        axes.set(ylabel=wrapped_label(title), ylim=(-4, 104))
    axes.set_xlabel(wrapped_label(setting.name))
    style.hide_top_and_right(axes)
    if len(series) > 1:
        columns = 3 if max(len(name) for name, _ in series) <= 10 else 1
        figure.legend(loc="outside upper center", ncols=columns, frameon=False, handletextpad=0.2)
    return figure


def _series(setting: Setting, measures: Sequence[Measure]) -> list[tuple[str, Values]]:
    """A line for each answer or, with only one, for each combination of the other settings."""
    if len(measures) == 1 and len(setting.others) <= len(style.PALETTE):
        values = setting.arrange(measures[0])
        return [(describe(other), values[:, at]) for at, other in enumerate(setting.others)]
    return [(str(measure.answer), mean(setting.arrange(measure), 1)) for measure in measures]


def _share_margins(values: Values) -> Values:
    """How far Wilson's 95% interval reaches below and above each row's percentage.

    Unlike the interval of a mean, it stays between 0 and 100, and has a width at either end.
    """
    share, trials = mean(values, -1) / 100, np.isfinite(values).sum(-1)
    with np.errstate(all="ignore"):  # a row without values gets no bar
        pull = _Z_95**2 / trials
        centre = (share + pull / 2) / (1 + pull)
        half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.asarray(100 * np.maximum([share - centre + half, centre + half - share], 0))


def _margins(values: Values) -> Values:
    """Half the width of the 95% confidence interval of each row's mean, by Student's t."""
    with np.errstate(all="ignore"):  # a row with under two values gets no bar
        squares = (values - mean(values, -1)[:, np.newaxis]) ** 2
        freedom = np.isfinite(values).sum(-1) - 1
        return np.asarray(stdtrit(freedom, 0.975) * np.sqrt(mean(squares, -1) / freedom))
