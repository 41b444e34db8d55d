"""What the report says about the tank."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from analysis import style
from analysis.papers.licato import COLOURS
from collectors import Findings, Section, plot_trials

# Each outcome has its own shape as well as its own colour, so that it survives grey print.
_LOOKS = {
    "float": (style.BLUE, "^"),
    "stationary": (style.GREY, "o"),
    "sink": (style.VERMILION, "v"),
}


def sections(findings: Findings, water_density: float) -> Iterator[Section]:
    yield Section(
        "What happened in the tank?",
        "Squares of random mass, area and colour were released half way down a tank of water "
        "above PAGI guy. Each outcome is read from the heights that the world reported. On the "
        "dashed line, an object is as dense as the water.",
        _plot_outcomes(findings.trials, water_density),
        finding=_count_outcomes(findings.trials["outcome"]),
    )
    if not findings.wins.empty:
        yield _compare_with_the_paper(findings.wins)


def _count_outcomes(outcomes: pd.Series) -> str:
    total = len(outcomes)
    floated, stayed, sank = (int((outcomes == outcome).sum()) for outcome in _LOOKS)
    others = total - floated - sank - stayed
    return (
        f"Of {total:,} object{'' if total == 1 else 's'}, {floated:,} floated, {sank:,} sank "
        f"and {stayed:,} stayed where {'it was' if stayed == 1 else 'they were'}."
    ) + (f" The other {others:,} had an outcome that the task does not know." if others else "")


def _plot_outcomes(trials: pd.DataFrame, water_density: float) -> Figure:
    figure = style.new_figure(5.6, 4.2)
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


def _compare_with_the_paper(wins: pd.DataFrame) -> Section:
    winner = wins["feature"].where(~wins["feature"].isin(COLOURS), "colour")
    cells = wins.groupby(["epochs", "n_examples", winner])["wins"].sum().unstack()
    cells = cells.reindex(columns=["mass", "area", "colour"], fill_value=0).reset_index()
    told = [
        f"With {examples} examples and {epochs} epochs, mass won {mass:,} times in "
        f"{mass + area + colour:,}, area {area:,} and a colour {colour:,}."
        for epochs, examples, mass, area, colour in cells.iloc[[0, -1]].to_numpy()
    ]
    return Section(
        "How does this compare with the paper?",
        "Licato, Marton, Dong, Sun and Bringsjord (Modeling the Creation and Development of "
        "Cause-Effect Pairs for Explanation Generation in a Cognitive Architecture) report that a "
        "colour wins their Algorithm 1, described below, less than once in 1,000 iterations. Here "
        f"the colours win between {cells['colour'].min():,} and {cells['colour'].max():,} times, "
        "although colour does nothing in this tank. Our default departs from the paper's letter: "
        "it scales each feature from 0 to 1 and scores the squared error. The command pagi "
        "replicate floating sets it beside the literal reading.",
        finding=" ".join(["Algorithm 1 picks the feature that best predicts the outcome.", *told]),
    )
