"""The sections that any task gets, as far as its counts and the roles of its columns allow."""

from collectors.reports.explanations import explanation_section
from collectors.reports.findings import Findings
from collectors.reports.measurements import measured_pairs, measurement_section
from collectors.reports.section import Section
from collectors.reports.support import support_section
from collectors.reports.wins import wins_section
from collectors.reports.words import counted, listed, value_in_words

_MOST_NAMED = 5


def general_sections(findings: Findings) -> list[Section]:
    """Those that the task's own sections do not replace. The likeliest headline comes first."""
    replaced = {name for section in findings.sections for name in section.replaces}
    makers = {
        "explanations": (explanation_section, findings.target),
        "plots": (measurement_section, measured_pairs(findings)),
        "support": (support_section, not findings.counts.empty),
        "wins": (wins_section, findings.target and len(findings.columns("feature")) > 1),
    }
    sections = [
        make(findings) for name, (make, suits) in makers.items() if suits and name not in replaced
    ]
    if not findings.in_words():
        sections.append(Section("What came of the trials?", finding=_outcomes_in_words(findings)))
    return sections


def _outcomes_in_words(findings: Findings) -> str:
    trials = findings.trials
    said = [f"The run has {counted(len(trials), 'finished trial')}."]
    for column in findings.columns("outcome")[:_MOST_NAMED]:
        if (values := trials[column["name"]].dropna()).empty:
            continue
        if column["type"] in ("number", "integer"):
            spread = f"ran from {value_in_words(values.min())} to {value_in_words(values.max())}"
        else:
            commonest = values.value_counts().head(_MOST_NAMED).items()
            spread = "was " + listed(
                f"“{value_in_words(label)}” in {n:,}" for label, n in commonest
            )
        said.append(f"The outcome “{column['name']}” {spread}.")
    return " ".join(said)
