"""Data frames of counts, frequencies or trials in; rows of results out."""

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
    count: str | bool | None = None,
    by: str | Sequence[str] = (),
    participant: str | bool | None = None,
    totals: bool = False,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Return support, strength and the baselines for a table, as `pagi support` prints them.

    A table of counts keeps its rows. A table of trials gets the results after each trial, or
    with two causes a row for each cause. A table of frequencies gets the results of its sums.
    Trials that lack a needed value are left out, and a warning in the log counts them.

    The result names its model in the columns `direction`, `prior` and `log_prior_odds`, which are
    also read, so it gives the same result when fed back. With no prior chosen it also has
    `ns_support` and `ns_strength`. A column that a result would replace becomes `input_<name>`.

    Args:
        direction, prior, alpha, beta, log_prior_odds: As in `causal_support`. They override the
            columns of those names. Two causes may have a list of two directions.
        interval: Add the ends of strength's 95% interval.
        cause, effect: The columns that say whether each was present. "drug=2" names the code that
            means yes, and "dose=high/low,none" those for no too. `cause` may be a list of two. By
            default they are the columns of those names, or in an export the features and the
            outcome that hold yes and no.
        count: The column that says how many trials a row stands for. False says that none does.
        by: The columns whose values are counted apart. Rows of counts are summed within them.
        participant: One more such column, by default the one that is named like `participant`.
            False counts everyone's trials together.
        totals: Give only one row for each group.
        progress: Called with the number of rows done, and of all.

    Raises:
        InputError: A column is missing or in doubt, a cell cannot be used, the model is not
            defined, or a limit is passed.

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
        count=count,
        by=by,
        participant=participant,
        totals=totals,
        overridden=model.overrides(),
    )
    return with_results(counted.rows, model, interval=interval, progress=progress)
