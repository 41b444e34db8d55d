"""The sections that any task gets, as far as its counts and its columns' roles allow."""

import math
from collections.abc import Iterator

import pandas as pd

import analysis
from analysis import style
from analysis.causal import DATA_PRIOR, PERSON_PRIOR
from collectors.reports.figures import axis_label, plot_trials
from collectors.reports.findings import PRIORS, Findings
from collectors.reports.parts import Part
from collectors.reports.section import Section

_ODDS_OF_A_LINK = 20  # to 1, over all of a task's tables together
_MOST_NAMED = 5
_MOST_PLOTS = 12


def model_sections(findings: Findings) -> Iterator[Section]:
    if not findings.in_words():
        yield Section("What came of the trials?", finding=_outcomes_in_words(findings))
    replaced = {name for section in findings.sections for name in section.replaces}
    if "plots" not in replaced and (plots := [*_measurement_plots(findings)]):
        yield Section("How do the measurements depend on the features?", *plots)
    if "wins" not in replaced and findings.target and len(findings.columns("feature")) > 1:
        yield _wins(findings)
    if "support" not in replaced and not findings.counts.empty:
        yield _support(findings)
    if "explanations" not in replaced and findings.target:
        yield _explanations(findings)


def _outcomes_in_words(findings: Findings) -> str:
    trials = findings.trials
    said = [f"The run has {len(trials):,} finished trial{'' if len(trials) == 1 else 's'}."]
    for column in findings.columns("outcome"):
        if (values := trials[column["name"]].dropna()).empty:
            continue
        if column["type"] in ("number", "integer"):
            spread = f"ran from {values.min():.4g} to {values.max():.4g}"
        else:
            commonest = values.value_counts().head(_MOST_NAMED).items()
            spread = "was " + ", ".join(f"{label} in {n:,}" for label, n in commonest)
        said.append(f"The outcome {column['name']} {spread}.")
    return " ".join(said)


def _measurement_plots(findings: Findings) -> Iterator[Part]:
    measured = [c for c in findings.columns("outcome") if c["type"] in ("number", "integer")]
    pairs = [(feature, outcome) for outcome in measured for feature in findings.columns("feature")]
    for feature, outcome in pairs[:_MOST_PLOTS]:
        figure = style.new_figure(4.2, 3)
        axes = figure.subplots()
        plot_trials(axes, findings.trials, feature["name"], outcome["name"])
        axes.set(xlabel=axis_label(feature), ylabel=axis_label(outcome))
        yield figure


def _wins(findings: Findings) -> Section:
    title, wins = "Which one feature predicts the outcome?", findings.wins
    if wins.empty:
        refusal = f"Algorithm 1 was not run: {findings.refusals['wins'].rstrip('.')}."
        return Section(title, refusal, finding=refusal)
    table = wins.pivot_table("wins", ["epochs", "n_examples"], "feature", "sum", sort=False)
    table = table.sort_index().rename_axis(["Epochs", "Examples"])
    return Section(
        title,
        "Algorithm 1 of Licato, Marton, Dong, Sun and Bringsjord models a young child, who attends "
        "to one property at a time. For each feature it trains a small network on a few examples, "
        "and the feature whose network errs least wins. With few examples, any feature can "
        "separate the outcomes by luck.",
        analysis.plot_wins(wins),
        table.reset_index(allow_duplicates=True),
    )


def _support(findings: Findings) -> Section:
    counts, support = findings.counts, findings.support
    table = pd.DataFrame(
        {
            "Link": counts["cause"] + _arrows(counts) + counts["effect"],
            **_with_and_without(counts),
            **{p: support["support"][support["prior"] == p].round(1).to_numpy() for p in PRIORS},
        }
    )
    # The more tables, the likelier that one of them looks strong by luck.
    bar = math.log(_ODDS_OF_A_LINK * len(table))
    links = table[table[DATA_PRIOR] > bar].sort_values(DATA_PRIOR, ascending=False)
    if links.empty and len(table) > 1:
        finding = f"The data establish no link: no causal support is above {bar:.1f}."
    else:
        shown = (table if links.empty else links)[["Link", *PRIORS]].head(_MOST_NAMED)
        named = ", ".join(f"{link} ({data}; {person})" for link, data, person in shown.to_numpy())
        finding = (
            f"The data {'do not establish' if links.empty else 'support'} {named}. The first "
            f"figure is causal support under the {DATA_PRIOR} prior, and the second under "
            f"{PERSON_PRIOR}, which models a person."
        )
    return Section(
        "Which links do the counts support?",
        "Causal support is the log odds that a link exists, so 3 means about 20 to 1, and a "
        f"negative value is evidence against. The {DATA_PRIOR} prior says what the data show. The "
        f"{PERSON_PRIOR} prior of Lu, Yuille, Liljeholm, Cheng and Holyoak (2006) models a person, "
        "who expects causes to be necessary and sufficient.",
        table,
        "“With” and “without” say how often the effect came with the cause, and without it. "
        f"Here a link counts as established if its support under {DATA_PRIOR} is above {bar:.1f}.",
        finding=finding,
    )


def _arrows(counts: pd.DataFrame) -> "pd.Series[str]":
    return counts["direction"].map(lambda way: " prevents " if way == "preventive" else " → ")


def _explanations(findings: Findings) -> Section:
    title, pairs = "How would a child explain it?", findings.explanations
    if refusal := findings.refusals.get("explanations"):
        return Section(title, f"No explanation was looked for: {refusal.rstrip('.')}.")
    if pairs.empty:
        return Section(title, "No explanation stands out from chance in these trials.")
    table = pd.DataFrame(
        {
            "Stage": pairs["stage"],
            "Explanation": pairs["sentence"],
            "Cause": pairs["cause"],
            **_with_and_without(pairs),
            "Support": pairs["support"].round(1),
        }
    )
    best = pairs.sort_values("support")["sentence"].iloc[-1]
    return Section(
        title,
        "The youngest children name one property, older ones weigh two, and the oldest relate one "
        "property to another. A search tried causes of each kind, and kept those whose support "
        "beat what the same search finds in shuffled outcomes.",
        table,
        finding=f"The best explanation that a search finds: {best}.",
    )


def _with_and_without(counts: pd.DataFrame) -> dict[str, list[str]]:
    sides = {"With": ["e1_c1", "e0_c1"], "Without": ["e1_c0", "e0_c0"]}
    return {
        side: [f"{came:,}/{came + failed:,}" for came, failed in counts[names].to_numpy()]
        for side, names in sides.items()
    }
