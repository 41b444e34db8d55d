"""What the report says about the tank."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.figure import Figure

from analysis import style
from analysis.papers.licato import COLOURS
from collectors import Findings, Section, TrialPlayer, plot_trials
from collectors.reports import (
    counted,
    established_links,
    explanation_section,
    listed,
    percent,
    sentence,
    support_section,
    value_in_words,
    win_shares,
    wins_section,
)
from collectors.tasks.floating.story import story
from collectors.tasks.floating.tank import DEPTH

if TYPE_CHECKING:
    from collectors.tasks.floating.task import Floating

_PAPERS_SHARE = 0.001  # of the wins, which the paper says that a colour stays under
_STAGES = {
    "one property": "A single property does",
    "two properties": "Two properties together do",
    "relation": "A relation between two properties does",
}
# Each outcome has its own shape as well as its own colour, so that it survives grey print.
_LOOKS = {
    "float": (style.BLUE, "^"),
    "stationary": (style.GREY, "o"),
    "sink": (style.VERMILION, "v"),
}


def sections(findings: Findings, task: "Floating") -> Iterator[Section]:
    general = "explanations", "support", "wins"  # they follow below, in the tank's own words
    yield Section("What floats, and why?", finding=_answer(findings), replaces=general)
    yield _tank(findings.trials, task)
    yield story(findings)
    yield explanation_section(findings, finding=_best_stage(findings.explanations))
    yield _single_properties(findings)
    yield wins_section(findings)
    if not findings.wins.empty and COLOURS[0] in set(findings.wins["feature"]):
        yield _compare_with_the_paper(win_shares(findings.wins))


def _answer(findings: Findings) -> str:
    """The best explanations of floating and of sinking that the trials themselves give."""
    pairs, outcomes = findings.explanations, findings.trials["outcome"]
    best = pairs.sort_values("support").groupby("effect").last()
    said = [best["sentence"][outcome] for outcome in ("float", "sink") if outcome in best.index]
    if said:
        names_a_colour = pairs["cause"].str.contains("|".join(COLOURS)).any()
        colour = "" if names_a_colour else " There is no sign that colour matters."
        return sentence(", and ".join(said)) + colour
    if len(outcomes) > 1 and outcomes.nunique() == 1:
        return "Every object did the same, so this run cannot show what makes a thing float."
    return (
        f"With {counted(len(outcomes), 'object')}, this run cannot yet show what makes a thing "
        "float. More trials would help."
    )


def _tank(trials: pd.DataFrame, task: "Floating") -> Section:
    return Section(
        "What happened in the tank?",
        "In each trial, a square of random mass, area and colour was released half way down a "
        "tank of water. Several are released together, so a ring marks the one that you chose.",
        f"An object floated if it rose by more than {task.threshold:g} units in {task.seconds:g} "
        "seconds, and sank if it fell by more than that. Any other “stayed where it was” "
        f"(stationary), so it may still drift a little. The water is {DEPTH:g} units deep.",
        TrialPlayer(),
        "Each mark below is one object. Point at it to see its values, or click it to watch it. "
        "On the dashed line, an object is as dense as the water, with a mass of "
        f"{task.water_density:g} for each square unit. Above the line it is heavier for its size.",
        _plot_outcomes(trials, task.water_density),
        finding=_count_outcomes(trials["outcome"]),
    )


def _count_outcomes(outcomes: pd.Series) -> str:
    total = len(outcomes)
    floated, stayed, sank = (int((outcomes == outcome).sum()) for outcome in _LOOKS)
    others = total - floated - sank - stayed
    return (
        f"Of {counted(total, 'object')}, {floated:,} floated, {sank:,} sank "
        f"and {stayed:,} stayed where {'it was' if stayed == 1 else 'they were'}."
    ) + (f" The other {others:,} had an outcome that the task does not know." if others else "")


def _plot_outcomes(trials: pd.DataFrame, water_density: float) -> Figure:
    figure = style.new_figure(4.6, 3.9)
    figure.set_label("Each trial's outcome, by its area and mass")
    axes = figure.subplots()
    outcomes = trials["outcome"].where(trials["outcome"].isin(_LOOKS), "other")
    for outcome, (colour, marker) in (_LOOKS | {"other": (style.PURPLE, "D")}).items():
        if len(rows := trials[outcomes == outcome]):
            plot_trials(axes, rows, "area", "mass", color=colour, marker=marker, label=outcome)
    axes.set(xlabel="Area (square units)", ylabel="Mass")
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # so that the line does not widen them
    axes.axline((0, 0), slope=water_density, color=style.GREY, linestyle="--", linewidth=1)
    figure.legend(loc="outside upper right", ncols=4, frameon=False, handletextpad=0)
    return figure


def _best_stage(pairs: pd.DataFrame) -> str:
    if pairs.empty:
        return ""
    ranked = pairs.sort_values("support", ascending=False)
    best, simplest = ranked.iloc[0], ranked[ranked["stage"] == "one property"]
    answer = f"{_STAGES[best['stage']]}: {best['sentence']}."
    if best["stage"] == "one property" or simplest.empty:
        return answer
    return f"{answer} A simpler rule, such as “{simplest['sentence'].iloc[0]}”, fits less well."


def _single_properties(findings: Findings) -> Section:
    medians = findings.counts.groupby("feature")["median"].first().map(value_in_words)
    links = established_links(findings)
    said = [
        f"{listed(rows['cause'] + ' things')} {effect} more often"
        for effect, rows in links.groupby("effect")
    ]
    objects = counted(len(findings.trials), "object")
    return support_section(
        findings,
        "Each property is split at its median, the middle value of this run. “Heavy” means a mass "
        f"above {medians['mass']}, and “large” an area above {medians['area']}. The other objects "
        "are “light” or “small”. The medians of the colours, on a scale from 1 to 255, are "
        f"{listed(f'{medians[colour]} for {colour}' for colour in COLOURS)}.",
        title="Does any property matter by itself?",
        finding=f"Yes. Compared with the rest, {', while '.join(said)}."
        if said
        else f"None stands out from chance among {objects}.",
    )


def _compare_with_the_paper(shares: pd.DataFrame) -> Section:
    """The colours are averaged, since their sum would look like one property that wins."""
    each = shares.filter(COLOURS).mean(axis=1)
    (_, fewest), (_, most) = each.index[[0, -1]]
    if each.max() < _PAPERS_SHARE:
        verdict = "Hardly ever."
    else:
        verdict = (
            "At first, but much less with practice." if each.iloc[-1] < each.iloc[0] / 2 else "Yes."
        )
    return Section(
        "Is that child misled by colour?",
        "Colour does nothing in this tank, so any win of a colour is luck. The amounts of red, "
        "green and blue count as three separate properties.",
        "The paper behind the model reports that a colour wins less than once in 1,000 tries. It "
        "is “Modeling the Creation and Development of Cause-Effect Pairs for Explanation "
        "Generation in a Cognitive Architecture”. We depart from its wording in two ways: each "
        "property is scaled from 0 to 1, and a network is scored by its squared error. The "
        "command “pagi replicate floating” compares our version with the literal one.",
        finding=f"{verdict} After {fewest} examples and little practice, it picks red, green and "
        f"blue in about {percent(each.iloc[0])} of its tries each, where guessing gives "
        f"{percent(1 / shares.shape[1])}. After {most} examples and more practice, that share is "
        f"{percent(each.iloc[-1])}.",
    )
