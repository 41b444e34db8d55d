"""What the report says about two cues."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import analysis
from analysis import style
from analysis.causal import DATA_PRIOR, PERSON_PRIOR
from collectors import Section
from collectors.tasks.conditioning.counts import are_of_kind
from collectors.tasks.conditioning.designs import DESIGNS, A, B, Cues

if TYPE_CHECKING:
    from collectors.tasks.conditioning.task import Conditioning

_KINDS: dict[Cues, str] = {(): "No cue", (A,): "A", (B,): "B", (A, B): "A and B"}
_A_BESIDE_B, _B_BESIDE_A, _B_ALONE = "A, allowing for B", "B, allowing for A", "B, ignoring A"
_LINES = {
    _A_BESIDE_B: (style.ORANGE, "-."),
    _B_BESIDE_A: (style.PURPLE, "-"),
    _B_ALONE: (style.GREY, ":"),
}
_ESTABLISHED = math.log(20)  # odds of 20 to 1
_MOST_WEIGHED = 10_000  # more trials would take minutes
_MOST_POINTS, _TRIALS_IN_ALL_POINTS = 20, 40_000


def sections(trials: pd.DataFrame, task: "Conditioning") -> Iterator[Section]:
    design = DESIGNS[task.design]
    yield Section(
        "When did food come?",
        f"Cue A is the column {A}, and cue B is {B}. {design.description} Other trials have no "
        f"cue. The controller gave A the {task.direction} strength {task.strength:g}, B "
        f"{task.second_strength:g}, and the background {task.background:g}.",
        _food_by_kind(trials),
    )
    title = "What does each prior make of cue B?"
    if lacking := [_KINDS[k] for k in _KINDS if k in design.kinds and not _count(trials, k)]:
        advice = f" The first phase lasts {task.first_phase:,} trials." * (len(design.phases) > 1)
        said = (
            f"The cues cannot be weighed yet, since no trial is of the kind “{lacking[0]}”."
            f"{advice} Go on with --resume and more --trials."
        )
        yield Section(title, said, finding=said)
        return

    # With two causes, a person's prior is defined only for cues that bring the effect.
    priors = [DATA_PRIOR, PERSON_PRIOR] if task.direction == "generative" else [DATA_PRIOR]
    weighed = trials.head(_MOST_WEIGHED)
    course = _course(weighed, task.direction, priors)
    final = course[course["Trials"] == len(weighed)].drop(columns="Trials")
    yield Section(
        title,
        "Cue B may predict food only because it comes with A. “Allowing for” weighs both cues in "
        "one model. “Ignoring A” sets B against all trials without it, which credits B with "
        "whatever A does beside it. Support is the log odds that a link exists, so 0 means that "
        "the trials leave it open. Strength supposes that there is a link.",
        _plot(course, task.first_phase if len(design.phases) > 1 else None),
        final.round(2),
        f"The {DATA_PRIOR} prior says what the data show, and {PERSON_PRIOR} models a person, who "
        "expects one cause to do all the work. The model of two causes is our own extension of "
        f"that of Lu and others (2006). It ignores the order of trials, and under {PERSON_PRIOR} "
        "it is not defined for preventers."
        + f" Only the first {_MOST_WEIGHED:,} trials are weighed."
        * (len(weighed) < len(trials)),
        finding=_in_words(final, is_ever_apart=(A,) in design.kinds),
    )


def _count(trials: pd.DataFrame, kind: Cues) -> int:
    return int(are_of_kind(trials, kind).sum())


def _food_by_kind(trials: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (name, count, int(trials["reward"][are_of_kind(trials, kind)].sum()))
        for kind, name in _KINDS.items()
        if (count := _count(trials, kind))
    ]
    table = pd.DataFrame(rows, columns=["Cues", "Trials", "With food"])
    return table.assign(Share=(table["With food"] / table["Trials"]).round(2))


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
    figure = style.new_figure(7, 4.8)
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
            axes.spines[["top", "right"]].set_visible(False)
            axes.label_outer()
        above.axhline(0, color="lightgrey", lw=1, zorder=0)
        above.set_title(f"The {prior} prior", fontsize="medium")
        below.set(xlim=0, ylim=(0, 1.02))
    handles, names = below.get_legend_handles_labels()
    figure.legend(
        handles, names, loc="outside upper center", ncols=4, frameon=False, fontsize="small"
    )
    return figure


def _in_words(final: pd.DataFrame, *, is_ever_apart: bool) -> str:
    results = final.set_index(["Prior", "Cue"])

    def figures(prior: str, cue: str) -> str:
        support, strength = results.loc[[(prior, cue)]].iloc[0]
        return f"support {support:z.1f}, strength {strength:.2f}"

    if not is_ever_apart:
        verdict = "cannot tell B from A, since the two never come apart"
    elif results["Support"][DATA_PRIOR, _B_BESIDE_A] > _ESTABLISHED:
        verdict = "show that B has an effect of its own"
    else:
        verdict = "do not show that B has an effect of its own"
    said = [f"Allowing for cue A, the data {verdict} ({figures(DATA_PRIOR, _B_BESIDE_A)})."]
    if (PERSON_PRIOR, _B_BESIDE_A) in results.index:
        person = figures(PERSON_PRIOR, _B_BESIDE_A)
        said.append(f"The {PERSON_PRIOR} prior, which models a person, gives B {person}.")
    return " ".join([*said, f"Ignoring A, B would seem to have {figures(DATA_PRIOR, _B_ALONE)}."])
