"""Which of a task's possible causes the counts support."""

import math

import pandas as pd

from analysis.causal import DATA_PRIOR, PERSON_PRIOR
from collectors.reports.findings import Findings
from collectors.reports.parts import Definition, Details, Part
from collectors.reports.section import Section
from collectors.reports.words import counted

_ODDS_OF_A_LINK = 20  # to 1, over all of a task's links together
_MOST_NAMED, _MOST_OPEN_ROWS = 2, 6

WHAT_SUPPORT_IS = Definition(
    "Support measures the evidence that a link is real. It is the natural logarithm of the odds, "
    "so 0 is even, 3 is about 20 to 1 in favour, and a negative value is evidence against."
)
"""A paragraph that explains causal support."""
WHAT_A_PRIOR_IS = Definition(
    f"A prior is what a model expects before it sees any data. The {DATA_PRIOR} prior favours no "
    f"strength of cause over another. The {PERSON_PRIOR} prior of Lu, Yuille, Liljeholm, Cheng and "
    "Holyoak (2006) models a person. It expects a cause to be necessary and sufficient: needed for "
    "its effect, and enough for it."
)
"""A paragraph that explains the two priors."""


def support_section(
    findings: Findings, *opening: Part, title: str = "", finding: str = ""
) -> Section:
    """Make the general section on causal support, perhaps in your own words.

    Args:
        findings: What `report_sections` was given. Its `counts` must have a row.
        *opening: Parts that come before the usual ones.
        title: A heading to use in place of the usual one.
        finding: An answer to use in place of the usual one.

    Returns:
        The section.
    """
    links, established = _weighed_links(findings), established_links(findings)
    tables: list[Part] = [_table(links)]
    if len(links) > _MOST_OPEN_ROWS:
        tables = [Details(f"All {len(links):,} links that were tested", *tables)]
        tables[:0] = [_table(established)] if len(established) else []
    return Section(
        title or "Which causes do the counts support?",
        *opening,
        "A link joins a possible cause to an effect. “With” says how often the effect came in "
        "the trials that had the cause, and “Without” how often it came in the others.",
        WHAT_SUPPORT_IS,
        f"Here a link counts as shown if its support is above {_bar(links):.1f}."
        + " That is more than 3, because one of many links may look good by luck."
        * (len(links) > 1),
        *tables,
        WHAT_A_PRIOR_IS,
        f"The column “Support” uses {DATA_PRIOR}, and so says what the data show. “To a person” "
        f"is the support under {PERSON_PRIOR}.",
        finding=finding or _in_words(established, len(findings.trials)),
    )


def _weighed_links(findings: Findings) -> pd.DataFrame:
    """The counts, with a column of causal support named after each prior."""
    by_prior = findings.support.groupby("prior")["support"]
    return findings.counts.assign(**{str(prior): rows.to_numpy() for prior, rows in by_prior})


def established_links(findings: Findings) -> pd.DataFrame:
    """Find the links that a report counts as shown.

    Args:
        findings: What `report_sections` was given. Its `counts` must have a row.

    Returns:
        Those rows of `findings.counts`, with the best supported first. The added columns
        `uniform` and `ns` hold the causal support under each prior.
    """
    links = _weighed_links(findings)
    return links[links[DATA_PRIOR] > _bar(links)].sort_values(DATA_PRIOR, ascending=False)


def with_and_without(counts: pd.DataFrame) -> dict[str, list[str]]:
    """Two columns of cells such as "8 of 10": how often the effect came."""
    sides = {"With": ["e1_c1", "e0_c1"], "Without": ["e1_c0", "e0_c0"]}
    return {
        side: [f"{came:,} of {came + failed:,}" for came, failed in counts[names].to_numpy()]
        for side, names in sides.items()
    }


def _bar(links: pd.DataFrame) -> float:
    return math.log(_ODDS_OF_A_LINK * len(links))


def _table(links: pd.DataFrame) -> pd.DataFrame:
    arrows = links["direction"].map(lambda way: " prevents " if way == "preventive" else " → ")
    return pd.DataFrame(
        {
            "Link": links["cause"] + arrows + links["effect"],
            **with_and_without(links),
            "Support": links[DATA_PRIOR].round(1),
            "To a person": links[PERSON_PRIOR].round(1),
        }
    )


def _in_words(established: pd.DataFrame, trials: int) -> str:
    if established.empty:
        return f"No cause stands out from chance in {counted(trials, 'trial')}."
    named = established.head(_MOST_NAMED).assign(**with_and_without(established.head(_MOST_NAMED)))
    return " ".join(
        f"The effect “{link['effect']}” came "
        f"{'less' if link['direction'] == 'preventive' else 'more'} often "
        f"with “{link['cause']}” ({link['With']} trials) than without it ({link['Without']})."
        for link in named.to_dict("records")
    )
