"""What the report says about the cues."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from analysis.causal import DATA_PRIOR
from collectors import Findings, Section, TrialPlayer
from collectors.reports import (
    counted,
    established_links,
    listed,
    odds_in_words,
    percent,
    support_section,
)
from collectors.tasks.conditioning.counts import are_of_kind
from collectors.tasks.conditioning.designs import DESIGNS, KINDS, A, B
from collectors.tasks.conditioning.two_cues import weigh_two_cues

if TYPE_CHECKING:
    from collectors.tasks.conditioning.task import Conditioning

_REPLACED = "explanations", "support", "wins"
_VERBS = {"generative": "brings", "preventive": "prevents"}


def sections(findings: Findings, task: "Conditioning") -> Iterator[Section]:
    if B in DESIGNS[task.design].cues:
        weighing = weigh_two_cues(findings.trials, task)
        yield Section(findings.title, finding=weighing.answer, replaces=_REPLACED)
        yield _food(findings.trials, task)
        yield weighing.section
        yield support_section(
            findings,
            "Each row compares two kinds of trial. They differ in just one cue, unless the cues "
            f"always come together. Here cue A is named “{A}”, and cue B “{B}”.",
            title="Does each cue matter when the other is held the same?",
            finding=_comparisons_in_words(findings),
        )
        return
    answer = _one_cue_in_words(findings, task)
    yield Section(findings.title, finding=answer, replaces=_REPLACED)
    yield _food(findings.trials.assign(**{B: False}), task)
    odds = odds_in_words(findings.support.set_index("prior")["support"][DATA_PRIOR])
    yield support_section(
        findings,
        title="How strong is the evidence?",
        finding=f"The odds that the cue {_VERBS[task.direction]} food are {odds}.",
    )


def _one_cue_in_words(findings: Findings, task: "Conditioning") -> str:
    if len(established_links(findings)):
        likely = "more" if task.direction == "generative" else "less"
        return f"Yes. Food was {likely} likely after the cue, by more than chance would explain."
    if findings.trials[A].nunique() < 2:
        return "This run cannot tell. It needs trials with the cue and trials without it."
    return f"This run does not show that the cue {_VERBS[task.direction]} food."


def _comparisons_in_words(findings: Findings) -> str:
    causes = established_links(findings)["cause"]
    said = causes.str.replace(B, "B").str.replace(rf"\b{A}\b", "A", regex=True)
    if said.empty:
        return "No comparison stands out from chance."
    said = said.str.replace(r"\(with (\w)\)", r"when \1 is present", regex=True)
    said = said.str.replace(r"\(without (\w)\)", r"when \1 is absent", regex=True)
    others = " No other comparison stands out from chance." * (len(said) < len(findings.counts))
    return f"The counts show an effect of {listed(said)}.{others}"


def _food(trials: pd.DataFrame, task: "Conditioning") -> Section:
    design, table = DESIGNS[task.design], _food_by_kind(trials)
    verb = "bring" if task.direction == "generative" else "stop"
    if B in design.cues:
        names = "no cue", "cue A alone", "cue B alone", "both cues"
        cues = (
            f"Cue A is orange, and cue B is pink. {design.description} Some trials have no cue. "
            f"Cue A was set to {verb} food with a chance of {percent(task.strength)}, and cue B "
            f"with a chance of {percent(task.second_strength)}."
        )
    else:
        names = "no cue", "the cue", "", ""
        cues = f"The cue was set to {verb} food with a chance of {percent(task.strength)}."
    table["Cues"] = table["Cues"].map(dict(zip(KINDS.values(), names, strict=True)))
    shares = [
        f"{fed:,} of {counted(count, 'trial')} with {name}"
        for name, count, fed, _ in table.itertuples(index=False)
    ]
    return Section(
        "How often did food come?",
        "A cue is a coloured square above PAGI guy. Food is an apple that drops on him, which the "
        "tables call a reward.",
        f"{cues} Without any cue, the chance of food was {percent(task.background)}. The models "
        "below are not told these chances.",
        table,
        TrialPlayer(),
        finding=f"It came in {listed(shares)}.",
    )


def _food_by_kind(trials: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (name, count, int(trials["reward"][are_of_kind(trials, kind)].sum()))
        for kind, name in KINDS.items()
        if (count := int(are_of_kind(trials, kind).sum()))
    ]
    table = pd.DataFrame(rows, columns=["Cues", "Trials", "With food"])
    return table.assign(Share=(table["With food"] / table["Trials"]).map(percent))
