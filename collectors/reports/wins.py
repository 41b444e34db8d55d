"""Which single feature Algorithm 1 picks."""

import pandas as pd

import analysis
from collectors.reports.findings import Findings
from collectors.reports.parts import Details
from collectors.reports.section import Section
from collectors.reports.words import listed, percent, sentence

_MOST_NAMED = 3
_CLEARLY_ABOVE_CHANCE = 1.25  # times the share that guessing gives


def wins_section(findings: Findings) -> Section:
    """Make the general section on Algorithm 1, so that you can choose its place.

    Args:
        findings: What `report_sections` was given.

    Returns:
        The section.
    """
    title, wins = "Which single property would a young child rely on?", findings.wins
    if wins.empty:
        finding = "These trials are too few, or too alike, to tell."
        return Section(
            title,
            sentence(findings.refusals.get("wins", "there is no outcome to predict")),
            finding=finding,
        )
    shares, table = win_shares(wins), _by_setting(wins).rename_axis(["Epochs", "Examples"])
    tries = int(table.iloc[0].sum())
    return Section(
        title,
        "The model of a child is Algorithm 1 of Licato, Marton, Dong, Sun and Bringsjord. It "
        "attends to one property at a time. For each property it trains a small neural network "
        "on a few trials, which are its examples. The property whose network errs least wins. "
        "An epoch is one pass through the examples, so more epochs mean more practice.",
        f"The plot counts each property's wins in {tries:,} tries. The dashed line is chance: "
        f"guessing would give each about {tries / shares.shape[1]:,.0f}. With few examples, any "
        "property can fit the outcomes by luck.",
        analysis.plot_wins(wins),
        Details("The numbers of wins", table.reset_index(allow_duplicates=True)),
        finding=_in_words(shares, may_be_luck=findings.explanations.empty),
    )


def win_shares(wins: pd.DataFrame) -> pd.DataFrame:
    """Turn Algorithm 1's wins into shares from 0 to 1.

    Args:
        wins: The table `findings.wins`.

    Returns:
        A column for each feature. The rows go from the fewest epochs and examples to the most.
    """
    table = _by_setting(wins)
    return table.div(table.sum(axis=1), axis=0)


def _by_setting(wins: pd.DataFrame) -> pd.DataFrame:
    table = wins.pivot_table("wins", ["epochs", "n_examples"], "feature", "sum", sort=False)
    return table.sort_index()


def _in_words(shares: pd.DataFrame, *, may_be_luck: bool) -> str:
    (_, examples), chance = shares.index[-1], 1 / shares.shape[1]
    last = shares.iloc[-1].sort_values(ascending=False)
    leaders = last[last > _CLEARLY_ABOVE_CHANCE * chance].head(_MOST_NAMED)
    if leaders.empty:
        return f"None stands out. After {examples} examples, a model of a child has no favourite."
    names = listed(map(str, leaders.index), "or")
    first, *others = (f"{name} in {percent(share)}" for name, share in leaders.items())
    picks = listed([f"{first} of its tries", *others])
    picked = (
        f"After {examples} examples, a model of a child picks {picks}. Guessing "
        f"would give each property {percent(chance)}."
    )
    if may_be_luck:
        return f"These trials do not settle it, since a favourite may be luck. {picked}"
    return f"It would rely on {names}. {picked}"
