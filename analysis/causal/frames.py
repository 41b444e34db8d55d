"""Data frames of counts, frequencies or trials in; rows of results out."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from analysis.causal.results import Model, with_results
from analysis.causal.tally import tally
from analysis.given_tables import as_table
from analysis.progress import Progress


def causal_table(
    frame: pd.DataFrame,
    direction: str | Sequence[str] | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float | None = None,
    interval: bool = False,
    cause: str | Sequence[str] = (),
    effect: str | None = None,
    no_effect: str | None = None,
    count: str | bool | None = None,
    by: str | Sequence[str] = (),
    participant: str | bool | None = None,
    totals: bool = False,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Work out support, strength and the classic measures for a table, as `pagi support` does.

    What you get depends on what a row of the table is:

    - If it holds four counts, each row gets its own results.
    - If it is a trial, each row gets the results of the trials so far.
    - If it stands for several trials, they are summed, and you get one row of results.

    With two causes you get a row for each cause. Trials that lack a needed value are left out,
    and a warning in the log says how many.

    Args:
        frame: The table.
        direction: "generative", "preventive" or "unknown", or with two causes a list of two. By
            default the table's `direction` column decides, or else the counts do.
        prior: "uniform", "ns", "ss" or "ss+". By default the table's `prior` column decides. If
            there is none, "uniform" is used, and the results of "ns" are added beside it.
        alpha: How steeply the prior falls away from its peaks, from 0 to 700. By default it is 30
            for "ns", and 5 for "ss" and "ss+".
        beta: How much "ss+" favours strong causes. By default it is 20.
        log_prior_odds: The natural log of the odds of a link before the data. By default it comes
            from the column of that name, or else it is 0.
        interval: Whether to add the 95% interval of strength.
        cause: The column that says whether the cause was present, or a list of two such columns.
            "drug=2" says that the code 2 means yes, and "dose=high/low,none" names the codes for
            no as well. By default it is the column `cause`, or an export's yes/no features.
        effect: The column that says whether the effect occurred, written in the same way. By
            default it is the column `effect`, or an export's yes/no outcome.
        no_effect: The column that says how many cases lacked the effect. `effect` then says how
            many had it. Columns with names such as `successes` and `failures` are found unasked.
        count: The column that says how many trials each row stands for. False says that each row
            is one trial.
        by: A column, or a list of them. Each of its values gets separate results.
        participant: The column that says whose trial it was. Each person gets separate results.
            By default it is found by its name. False counts everyone's trials together.
        totals: Whether to give only the final result of each group.
        progress: A function that is called with the number of rows done, and of all.

    Returns:
        A new table with the columns `support` and `strength`, among others. It names its model in
        the columns `direction` and `prior`, so it gives the same results if you pass it in again.
        A column of yours that a result would replace is kept as `input_<name>`.

    Raises:
        InputError: If a column is missing or in doubt, a cell or an argument cannot be used, or
            the table is over a limit.

    Examples:
        >>> trials = pd.DataFrame({"A": [0, 1, 1], "B": [0, 0, 1], "E": [0, 1, 1], "n": 8})
        >>> result = causal_table(trials, cause=["A", "B"], effect="E", count="n")
        >>> result[["cause", "support", "strength"]].round(2)
          cause  support  strength
        0     A     9.15      0.91
        1     B     0.31      0.55
    """
    model = Model(direction, prior, alpha, beta, log_prior_odds)
    counted = tally(
        as_table(frame),
        cause=cause,
        effect=effect,
        no_effect=no_effect,
        count=count,
        by=by,
        participant=participant,
        totals=totals,
        overridden=model.overrides(),
    )
    return with_results(counted.rows, model, interval=interval, progress=progress)
