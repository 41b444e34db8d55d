"""What a sweep's report says about the tank: does the learnt boundary follow the water?"""

import re
from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

import analysis
from analysis import style
from collectors import Section, SweepFindings

_FEATURES = ["mass", "area", "red", "green", "blue"]
_RATIO_CUT = re.compile(r"(mass/area|area/mass) (?:>|<=) (\S+)")
_SHUFFLES = 19  # the fewest that the search allows. A real boundary is far above chance.
_MOST_TRIALS = 3000  # for one density, which is plenty to place a boundary
_NEAR = 0.1  # as a share of the water's density
_WATER, _FLOATS, _SINKS, _BOUNDARY = "Water", "Floats up to", "Sinks above", "Learnt boundary"


def sweep_sections(sweep: SweepFindings) -> Iterator[Section]:
    if len(sweep.varied.get("water_density", ())) < 2:
        return
    rows = [{_WATER: density, **_learnt_cuts(some)} for density, some in sweep.by("water_density")]
    table = pd.DataFrame(rows, columns=[_WATER, _FLOATS, _SINKS], dtype=float)
    table = table.sort_values(_WATER, ignore_index=True)
    table[_BOUNDARY] = (table[_FLOATS] + table[_SINKS]) / 2
    yield Section(
        "Does the learnt boundary follow the water's density?",
        "For each kind of water, a model searched the trials for what makes things float and "
        "sink. It was given each object's mass, area and colour, and what the object did. It was "
        "told nothing about density or about the water.",
        _plot(table),
        "The model can find that mass divided by area decides the outcome: things float up to "
        "one value of it, and sink above another. Between the two they hardly move. The learnt "
        "boundary is half way between those values. By Archimedes' principle, it should equal "
        "the water's density. A cell is empty if the model found no such rule.",
        table.round(3),
        finding=_in_words(table),
    )


def _learnt_cuts(trials: pd.DataFrame) -> dict[str, float]:
    """The values of mass/area that the search for explanations names, if it finds that ratio."""
    if len(trials) > _MOST_TRIALS:
        trials = trials.sample(_MOST_TRIALS, random_state=0)
    examples = trials[[*_FEATURES, "outcome"]]
    pairs = analysis.explain(examples, "outcome", _FEATURES, count=False, shuffles=_SHUFFLES).pairs
    cuts = {}
    for outcome, heading in ("float", _FLOATS), ("sink", _SINKS):
        for cause in pairs["cause"][pairs["effect"] == outcome]:
            if found := _RATIO_CUT.fullmatch(cause):
                cuts[heading] = float(found[2]) ** (1 if found[1] == "mass/area" else -1)
    return cuts


def _in_words(table: pd.DataFrame) -> str:
    found = table.dropna()
    if len(found) < 2:
        return (
            "These trials are too few or too alike to show whether the boundary between floating "
            "and sinking follows the water. A model needs some objects that float and some that "
            "sink in each kind of water, and about 100 trials."
        )
    water, boundary = found[_WATER], found[_BOUNDARY]
    worst = (boundary / water - 1).abs().max()
    follows = boundary.iloc[-1] > boundary.iloc[0] and worst <= _NEAR
    missing = len(table) - len(found)
    return (
        f"The boundary between floating and sinking {'follows' if follows else 'strays from'} the "
        f"water's density. A model that knows nothing of density put it at a mass of "
        f"{boundary.iloc[0]:.3g} for each unit of area in water of density {water.iloc[0]:g}, and "
        f"at {boundary.iloc[-1]:.3g} in water of density {water.iloc[-1]:g}."
    ) + (f" It found no boundary for {missing} of the {len(table)} densities." if missing else "")


def _plot(table: pd.DataFrame) -> Figure:
    figure = style.new_figure(4.4, 3.8)
    figure.set_label("The learnt boundary for each density of the water")
    axes, water = figure.subplots(), table[_WATER]
    axes.plot(water, water, "--", color=style.GREY, linewidth=1, label="the water's density")
    axes.plot(water, table[_BOUNDARY], "o", color=style.GREEN, label="learnt boundary")
    axes.plot(water, table[_SINKS], "v", color=style.VERMILION, ms=4, label="sinks above")
    axes.plot(water, table[_FLOATS], "^", color=style.BLUE, ms=4, label="floats up to")
    axes.set(xlabel="The water's density", ylabel="An object's mass ÷ area")
    style.hide_top_and_right(axes)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure
