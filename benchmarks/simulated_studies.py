"""How often the intervals of a fit hold a planted truth, and a design picks the right model.

A study draws its tables from all generative ones with 8, 16 or 24 cases a group. People follow a
model through a power transform, in units of its standard deviation. Each table's true mean departs
from the model at random. Each participant has a level, a slope and a liking for frequent effects,
and each rating has its own noise. Run it alone, as it takes some minutes:
`python -m benchmarks simulated_studies`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import zscore

from analysis import design_tables, fit_ratings
from analysis.causal import COUNTS
from analysis.fitting.models import Questions, named_models
from analysis.fitting.transform import best_fit, transformed
from benchmarks.harness import Result

STUDIES = 400
GAMMA = 0.7


class Design(NamedTuple):
    kind: str
    tables: int
    participants: int  # who rate each table

    def __str__(self) -> str:
        return f"{self.kind}, {self.tables} tables" + f" × {self.participants}" * (
            self.kind != "means"
        )


DESIGNS = [
    Design("means", 10, 1),
    Design("means", 40, 1),
    Design("within", 10, 30),
    Design("within", 30, 8),
    Design("between", 12, 15),
    Design("two groups", 20, 15),
    Design("unbalanced", 16, 30),
]


def every_table(*sizes: int) -> pd.DataFrame:
    rows = [(a, n - a, c, n - c) for n in sizes for c in range(n) for a in range(c, n + 1)]
    tables = pd.DataFrame(rows, columns=COUNTS).assign(direction="generative", query="structure")
    return tables[tables["e1_c1"] > 0].reset_index(drop=True)


def curve(tables: pd.DataFrame, model: str, gamma: float = 1) -> np.ndarray:
    counts, directions = tables[list(COUNTS)].to_numpy().T, tables["direction"].to_numpy(str)
    questions = Questions(counts, directions, tables["query"].iloc[0])
    return transformed(named_models([model])[0].predict(questions), gamma)


def simulate(rng: np.random.Generator, tables: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Ratings of `tables`, whose column `rating` holds the true means."""
    if design.kind == "means":
        return tables
    table = np.repeat(range(len(tables)), design.participants)
    who = np.tile(range(design.participants), len(tables))
    if design.kind == "between":
        who = np.arange(len(who))
    elif design.kind == "two groups":
        who += design.participants * (table % 2)
    elif design.kind == "unbalanced":
        kept = rng.random(len(who)) < rng.uniform(0.2, 1, len(tables))[table]
        table, who = table[kept], who[kept]
    rows = tables.iloc[table]
    level, slope, liking = rng.normal([0, 1, 0], [0.5, 0.2, 0.8], (who.max() + 1, 3))[who].T
    frequency = rows["e1_c1"] / (rows["e1_c1"] + rows["e0_c1"]) - 0.5
    rating = level + slope * rows["rating"] + liking * frequency + rng.normal(0, 0.6, len(rows))
    return rows.assign(participant=who, rating=rating)


def holds(score: pd.Series, name: str, truth: float) -> bool:
    return score[f"{name}_low"] <= truth <= score[f"{name}_high"]


def coverage(design: Design) -> Result:
    rng, pool = np.random.default_rng(0), every_table(8, 16, 24)
    planted, ns, uniform = (
        zscore(curve(pool, "ns", GAMMA)),
        curve(pool, "ns"),
        curve(pool, "uniform"),
    )
    held = []
    for seed in range(STUDIES):
        pool["rating"] = planted + rng.normal(0, 0.45, len(pool))
        (gamma, r), (_, rival_r) = (best_fit(x, pool["rating"].to_numpy()) for x in (ns, uniform))
        # What these participants would give if they rated every table.
        means = simulate(rng, pool, design)["rating"].groupby(level=0).mean()
        _, r_of_means = best_fit(ns[means.index], means.to_numpy())
        rows = simulate(rng, pool.sample(design.tables, random_state=rng), design)
        first, second = fit_ratings(rows, ["ns", "uniform"], seed=seed).scores.iloc
        held.append(
            [
                holds(first, "r", r),
                holds(first, "r", r_of_means),
                holds(second, "r", rival_r),
                holds(second, "r_diff", rival_r - r),
                holds(first, "gamma", gamma),
            ]
        )
    what = f"Coverage of r / r of noisy means / rival's r / difference / γ: {design}"
    return Result(what, " / ".join(f"{share:.0%}" for share in np.mean(held, axis=0)))


def alpha_coverage(design: Design, studies: int) -> Result:
    rng, pool, held = np.random.default_rng(0), every_table(8, 16, 24), []
    planted = {alpha: zscore(curve(pool, f"ns alpha={alpha}", GAMMA)) for alpha in (3, 10, 30, 60)}
    for seed in range(studies):
        alpha = list(planted)[seed % len(planted)]
        pool["rating"] = planted[alpha] + rng.normal(0, 0.1, len(pool))
        rows = simulate(rng, pool.sample(design.tables, random_state=rng), design)
        fit = fit_ratings(rows, "ns", fit="alpha", resamples=400, seed=seed)
        held.append(holds(fit.scores.iloc[0], "alpha", alpha))
    return Result(f"Coverage of α, planted at 3, 10, 30 and 60: {design}", f"{np.mean(held):.0%}")


def right_choices(models: tuple[str, str], query: str) -> Result:
    """The ratings of 12 tables have noise of 15% of the scale, and γ is from 0.5 to 1.5."""
    rng, pool = np.random.default_rng(0), every_table(8, 16).assign(query=query)
    chosen = design_tables(models, query=query).merge(pool.reset_index())["index"]
    right = []
    for seed in range(STUDIES):
        truth = curve(pool, models[seed % 2], rng.uniform(0.5, 1.5))
        pool["rating"] = truth / np.ptp(truth) + rng.normal(0, 0.15, len(pool))
        studies = pool.loc[chosen], pool.sample(len(chosen), random_state=rng)
        fits = (fit_ratings(rows, models, resamples=100).scores for rows in studies)
        right.append([scores["r"].argmax() == seed % 2 for scores in fits])
    designed, random = np.mean(right, axis=0)
    what = f"Studies that pick the true model: {' or '.join(models)}, {query}"
    return Result(what, f"{designed:.0%}", f"random tables: {random:.0%}")


def run() -> Iterator[Result]:
    yield from map(coverage, DESIGNS)
    # A fit of α is slow, so only the design with the least data gets the full number of studies.
    yield from map(alpha_coverage, DESIGNS[::2], [STUDIES, 100, 100, 100])
    yield right_choices(("ns", "uniform"), "structure")
    yield right_choices(("uniform", "chi_squared"), "structure")
    yield right_choices(("ss", "uniform"), "strength")
    yield right_choices(("power", "delta_p"), "strength")
