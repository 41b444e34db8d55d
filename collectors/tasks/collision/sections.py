"""What the report says about the events, and about the model's surprise at them."""

from collections.abc import Iterable, Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis import style
from collectors import Section, plot_trials
from collectors.tasks.collision.events import EVENTS
from collectors.tasks.collision.measuring import AT_ONCE
from collectors.tasks.collision.surprise import PRIORS, surprises

_COLOURS = dict(zip(EVENTS, style.PALETTE, strict=False))
_MARKERS = dict(zip(EVENTS, style.MARKERS, strict=False))
_LINES = {(True, True): "-", (False, False): ":", (True, False): "-.", (False, True): "--"}
_MOST_ON_AN_EVEN_SCALE = 100  # trials, beyond which the first few would be too narrow to see


def sections(trials: pd.DataFrame) -> Iterator[Section]:
    trials = trials[trials["event"].isin(EVENTS)]  # a task derived from this one may have others
    if len(trials):
        yield _events(trials)
        yield _surprise(surprises(trials))


def _events(trials: pd.DataFrame) -> Section:
    counts = trials["event"].value_counts()
    shown = _listed(f"{event} ({counts[event]:,})" for event in EVENTS if event in counts)
    return Section(
        "What happened on the track?",
        "One block slid towards another above PAGI guy. In a launch it hit the second, which slid "
        "away. In a miss it stopped short, and the second stayed. The rest are anomalies: the "
        "second left late (delay), left untouched (gap) or stayed when it was hit (no_reaction), "
        "or the first turned back before contact (swerve). Each gap and delay is measured from "
        "the places and speeds that the world reported.",
        f"This run showed {shown}.",
        _plot_events(trials),
    )


def _plot_events(trials: pd.DataFrame) -> Figure:
    figure = style.new_figure(4.6, 4.2)
    figure.set_label("Each trial's event, by its measured gap and delay")
    stayed, moved = figure.subplots(2, sharex=True, height_ratios=(1, 3))
    stays = [event for event, kind in EVENTS.items() if not kind.moved]
    trials = trials.assign(row=trials["event"].map({event: i for i, event in enumerate(stays)}))
    marks = []
    for event in EVENTS:
        if len(rows := trials[trials["event"] == event]):
            axes, y = (stayed, "row") if event in stays else (moved, "delay")
            look = {"color": _COLOURS[event], "marker": _MARKERS[event], "label": event}
            plot_trials(axes, rows, "gap", y, s=36, **look)
            marks.append(axes.collections[-1])
    stayed.set(ylabel="Stayed", yticks=[], ylim=(-0.7, len(stays) - 0.3))
    moved.set(xlabel="Gap (units)", ylabel="Moved, with this delay (s)")
    moved.update_datalim([(0, 0), (0.5, 0.5)])  # so that a few trials do not magnify their noise
    moved.autoscale_view()
    moved.set_title("", loc="left")  # the panel above says which trials are drawn
    for axes in stayed, moved:
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        handles=marks, loc="outside upper center", ncols=3, frameon=False, handletextpad=0
    )
    return figure


def _surprise(curves: pd.DataFrame) -> Section:
    seen = int(curves["seen"].max())
    last = curves[curves["seen"] == seen]
    parts: list[str | pd.DataFrame | Figure] = [
        "Infants who have grown used to ordinary collisions look longer at odd ones. Here the "
        "causal model of Lu, Yuille, Liljeholm, Cheng and Holyoak (2006) is habituated on this "
        "run's launches and misses, in their order, and learns nothing from the anomalies. Its "
        "surprise at an event stands in for looking time. It is minus the natural log of the "
        "chance that the model gave to what the blocks did, so 0.7 is an even chance and 3 "
        "is one in 20. This is our model, and no infant data was fitted.",
        f"The cause is contact. The effect is that a block sets off within {AT_ONCE:g} s: the "
        "second moves, or the first turns back. Both come from the measured columns. A late "
        "movement is not the effect that contact predicts, so a delay counts as contact without "
        "the effect, like no_reaction. A gap and a swerve are the effect without contact. The "
        "sections below ask only whether the second block moved, early or late.",
        _surprise_table(last),
    ]
    if seen:
        parts += [
            "The table gives the surprise at the end of habituation, and the curves show how it "
            "came about. The ns prior models a person, who expects causes to be necessary and "
            "sufficient. The uniform prior expects nothing.",
            *(_plot_surprise(curves, prior) for prior in PRIORS),
        ]
    return Section("Which events surprise the model?", *parts, finding=_in_words(last, seen))


def _surprise_table(last: pd.DataFrame) -> pd.DataFrame:
    table = last.pivot_table("surprise", ["event", "cause", "effect"], "prior", sort=False)
    table = table.map("{:.2f}".format).reset_index().rename_axis(columns=None)
    words = {name: table[name].map({True: "yes", False: "no"}) for name in ("cause", "effect")}
    names = {"event": "Event", "cause": "Contact", "effect": "Set off at once"}
    return table.assign(**words).rename(columns=names)


def _in_words(last: pd.DataFrame, seen: int) -> str:
    if not seen:
        return (
            "The model could not be habituated, since the run has no launch and no miss. Add them "
            "with --habituation or --events."
        )
    person = last[last["prior"] == PRIORS[0]].sort_values(
        "surprise", ascending=False, kind="stable"
    )
    said = [
        f"{rows['surprise'].iloc[0]:.2f} at {_listed(rows['event'], 'or')}"
        for _, rows in person.groupby(["cause", "effect"], sort=False)
    ]
    return (
        f"After {seen:,} ordinary event{'' if seen == 1 else 's'}, our model's surprise under "
        f"{PRIORS[0]} is {_listed(said)}. It stands in for looking time, and no infant data was "
        "fitted."
    )


def _plot_surprise(curves: pd.DataFrame, prior: str) -> Figure:
    figure = style.new_figure(4.2, 3.6)
    figure.set_label(f"The surprise at each event under {prior}, as habituation goes on")
    axes = figure.subplots()
    for _, rows in curves[curves["prior"] == prior].groupby(["cause", "effect"], sort=False):
        event, cause, effect = rows[["event", "cause", "effect"]].iloc[0]
        curve, label = rows[rows["event"] == event], ", ".join(rows["event"].unique())
        line = _LINES[cause, effect]
        axes.plot(curve["seen"], curve["surprise"], line, color=_COLOURS[event], label=label)
    axes.set(xlabel="Launches and misses seen", ylabel=f"Surprise under {prior}")
    if (seen := curves["seen"].max()) > _MOST_ON_AN_EVEN_SCALE:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlim=(0, seen), ylim=(0, 1.05 * curves["surprise"].max()))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def _listed(words: Iterable[str], joint: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last
