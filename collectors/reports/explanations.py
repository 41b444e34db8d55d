"""What a search finds to explain the outcome."""

import re

import pandas as pd

from collectors.reports.findings import Findings
from collectors.reports.parts import Definition, Details
from collectors.reports.section import Section
from collectors.reports.support import WHAT_SUPPORT_IS, with_and_without
from collectors.reports.words import counted, sentence

WHAT_STAGES_ARE = Definition(
    "Children's explanations go through three stages. The youngest name one property, such as "
    "weight. Older ones name two properties. The oldest name a relation, such as weight for size."
)
"""A paragraph that explains the three stages of children's explanations."""


def explanation_section(findings: Findings, *, finding: str = "") -> Section:
    """Make the general section on explanations, perhaps with your own answer.

    Args:
        findings: What `report_sections` was given.
        finding: An answer to use in place of the usual one, if any explanation was found.

    Returns:
        The section.
    """
    title, pairs = "What explains the outcome best?", findings.explanations
    method = (
        WHAT_STAGES_ARE,
        "A search through all the trials tried explanations of each stage. It kept only those "
        "that did better than the best that it finds when the outcomes are shuffled.",
    )
    if refusal := findings.refusals.get("explanations"):
        return Section(title, sentence(refusal), finding="No explanation could be looked for.")
    if pairs.empty:
        trials = counted(len(findings.trials), "trial")
        return Section(
            title, *method, finding=f"No explanation stands out from chance in {trials}."
        )
    pairs = pairs.assign(sentence=pairs["sentence"].map(_about_trials), **with_and_without(pairs))
    best = pairs.sort_values("support").iloc[-1]
    leaders = pairs.sort_values("support").groupby("stage").tail(1).sort_index()
    return Section(
        title,
        *method,
        "The table has the best explanation of each stage. Its rule says exactly which trials it "
        "speaks of. “With” says how often the outcome came in those trials, and “Without” how "
        "often it came in the others.",
        WHAT_SUPPORT_IS,
        _table(leaders),
        Details(f"All {len(pairs):,} explanations that were kept", _table(pairs))
        if len(pairs) > len(leaders)
        else "",
        finding=finding
        or f"{sentence(best['sentence'])} That outcome came in {best['With']} such trials, and "
        f"in {best['Without']} others.",
    )


def _about_trials(explanation: str) -> str:
    """A row of a report is a trial, so "things with cue" reads better as "trials with cue"."""
    return re.sub(r"^things (?=with )", "trials ", explanation)


def _table(pairs: pd.DataFrame) -> pd.DataFrame:
    names = {"stage": "Stage", "sentence": "Explanation", "cause": "Rule"}
    table = pairs[[*names, "With", "Without"]].rename(columns=names)
    return table.assign(Support=pairs["support"].round(1))
