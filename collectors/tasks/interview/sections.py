"""The interview's report: what the learner came to believe, and how it got there."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis import style
from collectors import Entry, Findings, Section, Transcript, TrialPlayer
from collectors.reports import counted
from collectors.tasks.interview import words
from collectors.tasks.interview.columns import BELIEF_COLUMNS

if TYPE_CHECKING:
    from collectors.tasks.interview.task import Interview

# These assume random objects, and a learner that chooses sees anything but a random sample.
_GENERAL_SECTIONS = ("plots", "explanations", "support", "wins")
_STAGE_COLOURS = (style.ORANGE, style.SKY, style.GREEN)
_MOST_ON_AN_EVEN_AXIS = 100  # objects; with more, the early changes would be too narrow to see


def sections(findings: Findings, task: "Interview") -> Iterator[Section]:
    sentences = findings.trials["sentence"]
    trials = findings.trials.assign(is_new=sentences != sentences.shift())
    yield _belief(trials, task)
    yield _changes_of_mind(trials)
    yield _conversation(trials, task)


def _belief(trials: pd.DataFrame, task: "Interview") -> Section:
    got = f"picked each object from {task.offered} on offer" if task.choose else "was given objects"
    return Section(
        "What did the learner come to believe?",
        f"The learner is a computer model of a child, and knows nothing about density. It {got}, "
        "said what it expected and why, and then watched the object in a tank of water. The truth "
        "is that an object sinks if it is heavier than water of the same size. Its colour makes "
        "no difference.",
        "An explanation belongs to one of three stages. It may name one property (“heavy things "
        "sink”), two properties (“heavy, small things sink”) or a relation between them (“things "
        "that are heavy for their size sink”). The learner weighs many explanations at once, and "
        "the chart shows how much of its belief each stage had.",
        _plot_belief(trials),
        finding=f"After {counted(len(trials), 'object')}, the learner believes that "
        f"{trials['sentence'].iloc[-1]}.",
        replaces=_GENERAL_SECTIONS,
    )


def _plot_belief(trials: pd.DataFrame) -> Figure:
    figure = style.new_figure(4.6, 3.0)
    figure.set_label("The share of the learner's belief at each stage, after each object")
    axes = figure.subplots()
    shares = trials[[*BELIEF_COLUMNS.values()]].to_numpy(float).T
    labels = [stage.capitalize() for stage in BELIEF_COLUMNS]
    axes.stackplot(trials["trial"], shares, labels=labels, colors=_STAGE_COLOURS, alpha=0.5)
    axes.set(xlabel="Objects seen", ylabel="Share of its belief", ylim=(0, 1))
    axes.set_xlim(1, max(len(trials), 2))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(trials) > _MOST_ON_AN_EVEN_AXIS:
        axes.set(xscale="log", xlabel="Objects seen (log scale)")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


def _changes_of_mind(trials: pd.DataFrame) -> Section:
    title, changes = "When did it change its mind?", trials[trials["is_new"]].iloc[1:]
    if changes.empty:
        return Section(title, finding="It never changed its mind.")
    often = {1: "once", 2: "twice"}.get(len(changes), f"{len(changes):,} times")
    return Section(
        title,
        f"After the first object, it believed that {trials['sentence'].iloc[0]}. These are the "
        "objects that changed its mind.",
        Transcript(map(_entry, changes.itertuples())),
        finding=f"It changed its mind {often}, and has kept its last "
        f"explanation since object {changes['trial'].iloc[-1]:,}.",
    )


def _conversation(trials: pd.DataFrame, task: "Interview") -> Section:
    return Section(
        "What did it say, and what happened?",
        "Each prediction was recorded before the object was released. An object floated if it "
        f"rose by more than {task.threshold:g} units in {task.seconds:g} seconds, and sank if it "
        "fell by more than that. Choose an object to watch it.",
        TrialPlayer(),
        Transcript(map(_entry, trials.itertuples())),
        finding=_score(trials["correct"].dropna(), task.choose and task.offered > 1),
    )


def _score(correct: pd.Series, chose: bool) -> str:
    if correct.empty:
        return "It has made no prediction yet, since it had no idea about the first object."
    score = f"It got {correct.sum():,} of its {counted(len(correct), 'prediction')} right."
    hard = " These were hard cases, since it always picked the object that it was least sure of."
    return score + hard * chose


def _entry(row: Any) -> Entry:
    """One object: what it was like, what the learner said, what happened, and any new belief."""
    text = (
        f"Mass {row.mass:.3g}, area {row.area:.2g}, red {row.red}, green {row.green}, blue "
        f"{row.blue}. “{words.prediction(row.predicted, row.reason)}” {words.happened(row.outcome)}"
    )
    if pd.notna(row.correct):
        text += f", so the learner was {'right' if row.correct else 'wrong'}"
    thought = f"“Now I think that {row.sentence}.”" if row.is_new else ""
    return Entry(f"Object {row.trial:,}", f"{text}.", row.trial, thought)
