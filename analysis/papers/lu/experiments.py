"""The paper's experiments: their tables, the fits that it reports, and six of its ratings."""

from collections.abc import Iterator

import pandas as pd

from analysis.causal import COUNTS, mirrored

COMPARED = ("ns", "uniform")

# Mean structure ratings from the example in the MATLAB release of Lu, Yuille, Liljeholm, Cheng &
# Holyoak (2006; 2008, Psychological Review 115). The preventive ones look like shares of "yes".
_LU_ROWS = [
    ("generative", 8, 0, 0, 8, 84.58),
    ("generative", 8, 0, 2, 6, 69.26),
    ("generative", 16, 48, 0, 64, 43.55),
    ("preventive", 12, 4, 16, 0, 29.2),
    ("preventive", 0, 16, 4, 12, 62.5),
    ("preventive", 4, 12, 16, 0, 91.7),
]
REPORTED_R = {1: (0.94, 0.71), 2: (0.97, 0.20), 3: (0.84, -0.15)}  # by experiment: ns, uniform

# Generative tables as (cases in each group, effects without the cause, effects with it).
_DESIGNS = {
    1: [(n, n * quarters // 4, n) for n in (16, 64) for quarters in range(4)],
    2: [(18, 3, 9), (36, 6, 18), (18, 9, 15), (36, 18, 30)],
    3: [(8, 0, 8), (8, 1, 8), (8, 0, 7), (64, 0, 16), (64, 16, 40), (64, 32, 56)],
}


def lu_ratings() -> pd.DataFrame:
    """The six mean ratings that Lu and others released with their code.

    Returns:
        A table that `fit_ratings` takes. Each row has a `direction`, four counts and a `rating`.
    """
    rows = pd.DataFrame(_LU_ROWS, columns=["direction", *COUNTS, "rating"])
    return rows.assign(study="Lu et al. (2008), code example", query="structure")


def conditions() -> Iterator[dict[str, object]]:
    """A row for each table of each experiment."""
    for experiment, designs in _DESIGNS.items():
        for n, without, with_cause in designs:
            table = with_cause, n - with_cause, without, n - without
            ways = {"generative": table, "preventive": mirrored(table)}
            for direction in ways if experiment == 1 else ["generative"]:
                a, b, c, d = ways[direction]
                yield {
                    "experiment": experiment,
                    "tables": "the paper's" if experiment == 2 else "our own",
                    "condition": f"{c}/{n}→{a}/{n}",
                    "direction": direction,
                    "cases": 2 * n,
                    "causal_power": (with_cause - without) / (n - without),
                    **dict(zip(COUNTS, (a, b, c, d), strict=True)),
                }
