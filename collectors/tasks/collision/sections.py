"""What the report says about the events, and about the model's surprise at them."""

import math
from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis import style
from collectors import Details, Findings, Section, TrialPlayer, plot_trials
from collectors.reports import Part, counted, established_links, listed, percent, support_section
from collectors.tasks.collision.events import EVENTS, ORDINARY
from collectors.tasks.collision.measuring import AT_ONCE
from collectors.tasks.collision.surprise import PRIORS, surprises
from collectors.tasks.collision.track import SIDE

_COLOURS = dict(zip(EVENTS, style.PALETTE, strict=False))
_MARKERS = dict(zip(EVENTS, style.MARKERS, strict=False))
_STORIES = {
    "launch": "The first block hits the second, which slides away.",
    "miss": "The first block stops short, and the second stays.",
    "delay": "The second block is hit, but leaves late.",
    "gap": "The second block leaves without being touched.",
    "no_reaction": "The second block is hit, but stays.",
    "swerve": "The first block turns back without touching anything.",
}
_ODD = {
    (True, False): "a block that is hit does not set off at once",
    (False, True): "a block sets off or turns back without being touched",
}
_PRIOR_NAMES = dict(zip(PRIORS, ("Surprise to a person", "Surprise without bias"), strict=True))
_LINES = {(True, True): "-", (False, False): ":", (True, False): "-.", (False, True): "--"}
_MOST_ON_AN_EVEN_SCALE = 100  # trials, beyond which the first few would be too narrow to see


def sections(findings: Findings) -> Iterator[Section]:
    trials = findings.trials
    trials = trials[trials["event"].isin(EVENTS)]  # a task derived from this one may have others
    if len(trials):
        curves = surprises(trials)
        seen = int(curves["seen"].max())
        last = curves[curves["seen"] == seen]
        person = last[last["prior"] == PRIORS[0]]
        title = "Which collisions are surprising?"
        yield Section(title, finding=_answer(person, seen), replaces=["explanations", "support"])
        yield _events(trials)
        yield _surprise(curves, last, finding=_chances_in_words(person, seen))
        if not findings.counts.empty:
            yield _contact(findings)


def _contact(findings: Findings) -> Section:
    verdict = "Yes." if len(established_links(findings)) else "This run does not show it."
    moved, touched = findings.trials["moved"], findings.trials["contact"].astype(bool)
    counts = (
        f"It moved in {moved[touched].sum():,} of {counted(touched.sum(), 'trial')} with contact, "
        f"and in {moved[~touched].sum():,} of {(~touched).sum():,} without."
    )
    if touched.nunique() < 2:
        counts = "That needs trials with contact and trials without it."
    return support_section(
        findings,
        "This counts every trial, so it depends on the mix of events that was chosen.",
        title="Was the second block more likely to move when it was touched?",
        finding=f"{verdict} {counts}",
    )


def _answer(person: pd.DataFrame, seen: int) -> str:
    if not seen:
        return (
            "This run cannot tell, since it has no ordinary events for our model of an infant to "
            "get used to. Add launches and misses with --habituation or --events."
        )
    after = f"After {counted(seen, 'ordinary event')}, our model of an infant"
    odd = person[~person["event"].isin(ORDINARY)]
    if odd.empty:
        return f"{after} has nothing to be surprised at, since this run showed no odd event."
    unexpected = odd[odd["surprise"] > math.log(2)].sort_values("surprise", ascending=False)
    cells = dict.fromkeys(zip(unexpected["cause"], unexpected["effect"], strict=True))
    if not (said := [_ODD[cell] for cell in cells if cell in _ODD]):
        return f"{after} is not yet surprised by the odd events of this run."
    return f"{after} is surprised when {', and when '.join(said)}."


def _events(trials: pd.DataFrame) -> Section:
    counts = trials["event"].value_counts()
    rows = [(event, _STORIES[event], int(counts[event])) for event in EVENTS if event in counts]
    ordinary = int(trials["event"].isin(ORDINARY).sum())
    return Section(
        "What happened on the track?",
        "A launch and a miss are the ordinary events. The others are odd, because real blocks "
        "could not behave like that.",
        pd.DataFrame(rows, columns=["Event", "What happens", "Trials"]),
        TrialPlayer(),
        "Each mark below is one trial. The gap is the space left between the blocks when the first "
        f"arrived, and a block is {SIDE:g} units wide. The delay is how long the second block then "
        "waited before it moved. The upper strip holds the trials in which it stayed.",
        _plot_events(trials),
        finding=f"One block slid towards another {counted(len(trials), 'time')}. The event was "
        f"ordinary in {ordinary:,} of these trials, and physically impossible in "
        f"{len(trials) - ordinary:,}.",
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
        style.hide_top_and_right(axes)
    figure.legend(
        handles=marks, loc="outside upper center", ncols=3, frameon=False, handletextpad=0
    )
    return figure


def _surprise(curves: pd.DataFrame, last: pd.DataFrame, finding: str) -> Section:
    parts: list[Part] = [
        "Infants who have grown used to ordinary collisions look longer at odd ones. Growing used "
        "to something is called habituation. Here the causal model of Lu, Yuille, Liljeholm, Cheng "
        "and Holyoak (2006) learns from this run's launches and misses, in their order. It learns "
        "nothing from the odd events. This is our model, and no infant data was fitted.",
        "The model's surprise stands in for looking time. It is minus the natural logarithm of "
        "the chance that the model gave to what the blocks did. So 0.7 means an even chance, and "
        "3 means one in 20. “To a person” is the model with a human bias: it expects a cause to "
        "be needed for its effect, and to be enough for it. “Without bias” lacks that expectation.",
        _surprise_table(last),
        f"The model sees only whether the blocks touched, and whether a block set off within "
        f"{AT_ONCE:g} seconds. A first block that turns back counts as setting off. So a delay "
        "looks the same to it as no_reaction, and a gap looks the same as a swerve. The sections "
        "below ask only whether the second block moved, early or late.",
    ]
    if curves["seen"].max():
        person, unbiased = (_plot_surprise(curves, prior) for prior in PRIORS)
        parts += [
            "The curves show how the surprise changed during habituation.",
            person,
            Details("The same curves without bias", unbiased),
        ]
    return Section("How surprising is each event?", *parts, finding=finding)


def _surprise_table(last: pd.DataFrame) -> pd.DataFrame:
    table = last.pivot_table("surprise", ["event", "cause", "effect"], "prior", sort=False)
    table = table.map("{:.2f}".format).reset_index().rename_axis(columns=None)
    words = {name: table[name].map({True: "yes", False: "no"}) for name in ("cause", "effect")}
    names = {"event": "Event", "cause": "Touched", "effect": "Set off at once"}
    return table.assign(**words).rename(columns=names | _PRIOR_NAMES)


def _chances_in_words(person: pd.DataFrame, seen: int) -> str:
    chances = (-person["surprise"]).map(math.exp)
    is_ordinary = person["event"].isin(ORDINARY)
    said = [
        f"{listed(dict.fromkeys(map(percent, (shares.min(), shares.max()))), 'to')} in {kind} event"
        for kind, shares in (
            ("an ordinary", chances[is_ordinary]),
            ("an odd", chances[~is_ordinary]),
        )
        if len(shares)
    ]
    return (
        f"{'By the end' if seen else 'With nothing to learn from'}, the model expects what the "
        f"blocks do with a chance of {', and of '.join(said)}. The lower that chance, the greater "
        "its surprise."
    )


def _plot_surprise(curves: pd.DataFrame, prior: str) -> Figure:
    figure = style.new_figure(4.2, 3.6)
    figure.set_label(f"{_PRIOR_NAMES[prior]} at each event, as habituation goes on")
    axes = figure.subplots()
    for _, rows in curves[curves["prior"] == prior].groupby(["cause", "effect"], sort=False):
        event, cause, effect = rows[["event", "cause", "effect"]].iloc[0]
        curve, label = rows[rows["event"] == event], ", ".join(rows["event"].unique())
        line = _LINES[cause, effect]
        axes.plot(curve["seen"], curve["surprise"], line, color=_COLOURS[event], label=label)
    axes.set(xlabel="Launches and misses seen", ylabel=_PRIOR_NAMES[prior])
    if (seen := curves["seen"].max()) > _MOST_ON_AN_EVEN_SCALE:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlim=(0, seen), ylim=(0, 1.05 * curves["surprise"].max()))
    style.hide_top_and_right(axes)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure
