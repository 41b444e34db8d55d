"""Check the claims of Lu, Yuille, Liljeholm, Cheng & Holyoak (2006) that need no ratings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.causal import causal_support
from analysis.fitting import fit_ratings
from analysis.papers.lu.experiments import COMPARED, REPORTED_R, conditions, lu_ratings


class Replication(NamedTuple):
    """What `replicate_causal` found.

    Attributes:
        claims: A row for each `claim` of the paper, with its `verdict` and the `evidence`.
        predictions: A row for each table of counts, with its support under `ns` and `uniform`.
    """

    claims: pd.DataFrame
    predictions: pd.DataFrame

    def __repr__(self) -> str:
        return "\n".join(f"{verdict.upper()}: {claim}" for claim, verdict, _ in self.claims.values)


def replicate_causal() -> Replication:
    """Work out the predictions of Lu and others (2006) again, and say which of their claims hold.

    Only Experiment 2's tables are the paper's own. We made those for Experiments 1 and 3 in the
    same design, and the column `tables` of the predictions says so.

    Returns:
        A verdict for each claim, and the predictions behind them.
    """
    rows = pd.DataFrame(conditions())
    rows = rows.assign(**{prior: causal_support(rows, prior=prior) for prior in COMPARED})
    one, two, three = (tables for _, tables in rows.groupby("experiment"))
    claims = [_asymmetry(one), _power_or_size(two), _small_or_large(three), _six_ratings()]
    return Replication(pd.DataFrame([*claims, *_out_of_reach()]), rows)


def _asymmetry(rows: pd.DataFrame) -> dict[str, str]:
    # The preventer's lead, by sample size and then from the best base rate to the poorest.
    ns, uniform = (np.diff(rows[prior].to_numpy().reshape(2, -1, 2))[..., 0] for prior in COMPARED)
    good, poor = np.hsplit(ns, 2)
    small, large = (", ".join(f"{lead:.1f}" for lead in leads) for leads in ns)
    return _claim(
        "Experiment 1: if a cause always works, ns gives it more support for preventing an effect "
        "than for producing it, most of all when few cases could show it at work. The model "
        "uniform gives both the same",
        (ns > 0).all() and (poor.min(axis=1) > good.max(axis=1)).all() and np.allclose(uniform, 0),
        f"{_contrast(rows, '12/16→16/16', '4/16→0/16')} In {ns.size} pairs of tables of our "
        "own, the background hides the cause in none, 1/4, 1/2 or 3/4 of the cases. Under ns, "
        f"preventing then leads by {small} with 32 cases, and by {large} with 128.",
    )


def _power_or_size(rows: pd.DataFrame) -> dict[str, str]:
    return _claim(
        "Experiment 2: ns cares more about causal power than about sample size, and uniform "
        "does the reverse",
        _ranks_by(rows, "ns", "causal_power") and _ranks_by(rows, "uniform", "cases"),
        f"We used the paper's {len(rows)} tables. " + _contrast(rows, "9/18→15/18", "6/36→18/36"),
    )


def _small_or_large(rows: pd.DataFrame) -> dict[str, str]:
    names = "0/8→8/8", "0/64→16/64"
    perfect, weak = (rows[rows["condition"] == name].iloc[0] for name in names)
    return _claim(
        "Experiment 3: a small, perfect sample beats a large, weak one under ns only",
        perfect["ns"] > weak["ns"] and perfect["uniform"] < weak["uniform"],
        _contrast(rows, *names),
    )


def _six_ratings() -> dict[str, str]:
    ns, uniform = fit_ratings(lu_ratings(), COMPARED).scores["r"]
    return _claim(
        "ns fits the six ratings in the authors' code release better than uniform",
        ns > uniform,
        f"r is {ns:.3f} for ns and {uniform:.3f} for uniform. Six rows are too few for intervals. "
        "Ratings: Lu, Yuille, Liljeholm, Cheng & Holyoak (2006, 2008).",
    )


def _out_of_reach() -> Iterator[dict[str, str]]:
    for number, (ns, uniform) in REPORTED_R.items():
        lacking = "ratings" if number == 2 else "ratings and its full list of tables"
        yield {
            "claim": f"Experiment {number}: r is {ns:.2f} for ns and {uniform:.2f} for uniform",
            "verdict": "cannot be recomputed",
            "evidence": f"We have not found the experiment's {lacking} in public.",
        }


def _ranks_by(rows: pd.DataFrame, prior: str, column: str) -> bool:
    """Whether every table that is high in `column` gets more support than every other."""
    high = rows[column] > rows[column].mean()
    return bool(rows[prior][high].min() > rows[prior][~high].max())


def _contrast(rows: pd.DataFrame, *conditions: str) -> str:
    chosen = rows.set_index("condition").loc[list(conditions)]
    return " ".join(
        f"The support of {name} is {row['ns']:.3f} under ns and {row['uniform']:.3f} under uniform."
        for name, row in chosen.iterrows()
    )


def _claim(claim: str, holds: object, evidence: str) -> dict[str, str]:
    return {"claim": claim, "verdict": "holds" if holds else "does not hold", "evidence": evidence}
