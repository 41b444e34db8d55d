"""Whether cue B does anything of its own, or only comes along with cue A."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import analysis
from analysis import style
from analysis.causal import DATA_PRIOR, PERSON_PRIOR
from collectors import Section
from collectors.reports import WHAT_A_PRIOR_IS, WHAT_SUPPORT_IS, odds_in_words
from collectors.tasks.conditioning.counts import are_of_kind
from collectors.tasks.conditioning.designs import DESIGNS, KINDS, A, B

if TYPE_CHECKING:
    from collectors.tasks.conditioning.task import Conditioning

_A_BESIDE_B, _B_BESIDE_A, _B_ALONE = "A, allowing for B", "B, allowing for A", "B, ignoring A"
_LINES = {
    _A_BESIDE_B: (style.ORANGE, "-."),
    _B_BESIDE_A: (style.PURPLE, "-"),
    _B_ALONE: (style.GREY, ":"),
}
_ESTABLISHED = math.log(20)  # odds of 20 to 1
_MOST_WEIGHED = 10_000  # more trials would take minutes
_MOST_POINTS, _TRIALS_IN_ALL_POINTS = 20, 40_000


class Weighing(NamedTuple):
    """The report's headline, and the section with the evidence for it."""

    answer: str
    section: Section


def weigh_two_cues(trials: pd.DataFrame, task: "Conditioning") -> Weighing:
    design, title = DESIGNS[task.design], "Does cue B do anything of its own?"
    if lacking := [k for k in KINDS if k in design.kinds and not are_of_kind(trials, k).any()]:
        advice = f" The first phase lasts {task.first_phase:,} trials." * (len(design.phases) > 1)
        said = (
            f"This run cannot tell yet, since no trial is of the kind “{KINDS[lacking[0]]}”."
            f"{advice} Go on with --resume and more --trials."
        )
        return Weighing(said, Section(title))

    # With two causes, a person's prior is defined only for cues that bring the effect.
    priors = [DATA_PRIOR, PERSON_PRIOR] if task.direction == "generative" else [DATA_PRIOR]
    weighed = trials.head(_MOST_WEIGHED)
    course = _course(weighed, task.direction, priors)
    final = course[course["Trials"] == len(weighed)].drop(columns="Trials")
    support = final[final["Prior"] == DATA_PRIOR].set_index("Cue")["Support"]
    is_ever_apart = (A,) in design.kinds
    section = Section(
        title,
        "Cue B may predict food only because it comes with A. “Allowing for” weighs both cues in "
        "one model, which is the fair test. “Ignoring A” sets B against all trials without B, and "
        "so gives B the credit for whatever A does beside it.",
        WHAT_SUPPORT_IS,
        "Strength is the chance that a cue works, supposing that its link is real.",
        WHAT_A_PRIOR_IS,
        _plot(course, task.first_phase if len(design.phases) > 1 else None),
        final.round(2),
        "The model of two causes is our own extension of that of Lu and others (2006). It ignores "
        f"the order of the trials. Under {PERSON_PRIOR}, it is not defined for cues that prevent."
        + f" Only the first {_MOST_WEIGHED:,} trials are weighed."
        * (len(weighed) < len(trials)),
        finding=_odds_for_b(support, is_ever_apart=is_ever_apart),
    )
    return Weighing(_answer(support, task.direction, is_ever_apart=is_ever_apart), section)


def _answer(support: pd.Series, direction: str, *, is_ever_apart: bool) -> str:
    if not is_ever_apart:
        return "This run cannot tell cue B from cue A, since the two always came together."
    verb = "brings" if direction == "generative" else "prevents"
    a, b = (support[cue] > _ESTABLISHED for cue in (_A_BESIDE_B, _B_BESIDE_A))
    if a == b:
        return (
            f"This run {'shows that each' if a else 'does not show that either'} cue {verb} food."
        )
    shown, other = "AB" if a else "BA"
    return f"Cue {shown} {verb} food. This run does not show that cue {other} adds anything."


def _odds_for_b(support: pd.Series, *, is_ever_apart: bool) -> str:
    is_shown = is_ever_apart and support[_B_BESIDE_A] > _ESTABLISHED
    return (
        f"{'Yes' if is_shown else 'That is not shown'}. Allowing for cue A, the odds are "
        f"{odds_in_words(support[_B_BESIDE_A])}. Someone who ignored A would put them at "
        f"{odds_in_words(support[_B_ALONE])}."
    )


def _course(trials: pd.DataFrame, direction: str, priors: list[str]) -> pd.DataFrame:
    """Support and strength after evenly spaced numbers of trials, the last of which is all."""
    points = min(_MOST_POINTS, _TRIALS_IN_ALL_POINTS // len(trials))
    ends = np.unique(np.linspace(0, len(trials), points + 1).round().astype(int))[1:]
    so_far = {end: trials.head(end).value_counts([A, B, "reward"]) for end in ends}
    frequencies = pd.concat(so_far, names=["Trials"]).reset_index()

    def weigh(prior: str, causes: list[str], names: list[str]) -> pd.DataFrame:
        results = analysis.causal_table(
            frequencies, direction, prior, cause=causes, effect="reward", count="count", by="Trials"
        )
        return results.assign(cue=names * len(ends)).rename(columns=str.capitalize)

    models = ([A, B], [_A_BESIDE_B, _B_BESIDE_A]), ([B], [_B_ALONE])
    course = pd.concat([weigh(prior, *model) for prior in priors for model in models])
    return course[["Trials", "Prior", "Cue", "Support", "Strength"]].reset_index(drop=True)


def _plot(course: pd.DataFrame, first_phase: int | None) -> Figure:
    by_prior = course.groupby("Prior", sort=False)
    figure = style.new_figure(4.8, 4.6)
    figure.set_label("Each cue's support and strength as the trials go on, under each prior")
    panels = figure.subplots(2, len(by_prior), sharex=True, sharey="row", squeeze=False)
    for (above, below), (prior, rows) in zip(panels.T, by_prior, strict=True):
        for axes, measure in (above, "Support"), (below, "Strength"):
            for name, (colour, dashes) in _LINES.items():
                line = rows[rows["Cue"] == name]
                axes.plot(line["Trials"], line[measure], dashes, color=colour, lw=2, label=name)
            if first_phase and first_phase < rows["Trials"].max():
                axes.axvline(first_phase, color=style.SKY, lw=1, zorder=0, label="Phase 2 begins")
            axes.set(xlabel="Trials seen", ylabel=measure)
            style.hide_top_and_right(axes)
            axes.label_outer()
        above.axhline(0, color="lightgrey", lw=1, zorder=0)
        above.set_title(f"The {prior} prior", fontsize="medium")
        below.set(xlim=0, ylim=(0, 1.02))
    handles, names = below.get_legend_handles_labels()
    figure.legend(
        handles, names, loc="outside upper center", ncols=2, frameon=False, fontsize="small"
    )
    return figure
