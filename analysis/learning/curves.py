"""How learning goes on average, over many orders of a table's rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.causal import PERSON_PRIOR
from analysis.checks import check_count
from analysis.errors import InputError
from analysis.explanations.causes import STAGES
from analysis.features.network import Networks, Weights, targets_for
from analysis.features.options import Options
from analysis.features.workers import generator, in_parallel, settle_seed
from analysis.learning.encoded_table import EncodedTable
from analysis.progress import Progress

MAX_ORDERS = 1000
MAX_EXAMPLES = 1000
EPOCHS = 20  # the most that the floating paper gives its network

_TEST_ROWS = 100
_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500)


def learning_curves(
    table: pd.DataFrame,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    count: str | bool | None = None,
    stage_cost: float = 1.0,
    prior: str = PERSON_PRIOR,
    orders: int = 20,
    examples: int = 100,
    seed: int | None = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Give many learners the rows in different orders, and test them as they go.

    Each order keeps a fifth of the rows, but at most 100, for the test. No learner is taught its
    own test rows. The floating paper's network gets the same examples and the same test. It sees
    all the features at once, and at each size it starts afresh and trains for 20 epochs.

    Args:
        table: A row for each example. Rows that have a gap are left out.
        target: The column of outcomes, as for `choose_columns`.
        features: The columns that may explain them, as for `choose_columns`.
        count: The column that says how many examples a row stands for, as for `explain`.
        stage_cost: As for `Learner`.
        prior: As for `Learner`.
        orders: How many learners there are, each with its own order, from 1 to 1,000.
        examples: The most examples that a learner gets, from 1 to 1,000.
        seed: The same seed gives the same orders. None gives new ones.
        n_jobs: How many processes share the work. It does not change the result.
        progress: A function that is called with the number of orders done and the number in all.

    Returns:
        A row for each of several numbers of `examples`. The columns `learner` and `network` are
        the shares of test rows that they got right. `commonest` is that share for always guessing
        the commonest outcome of the examples. The columns `one property`, `two properties` and
        `relation` are the shares of learners at each stage.

    Raises:
        InputError: A cell or a setting cannot be used, or the table has only one row.
    """
    check_count("orders", orders, most=MAX_ORDERS)
    check_count("examples", examples, most=MAX_EXAMPLES)
    seed, encoded = settle_seed(seed), EncodedTable.of(table, target, features, count)
    if (rows := len(encoded.results)) < 2:
        raise InputError("Learning curves need two rows or more: one to learn from, one to test.")
    tests = min(max(rows // 5, 1), _TEST_ROWS)
    most = min(examples, rows - tests)
    sizes = [*(size for size in _SIZES if size < 0.9 * most), most]
    drawn = np.array([generator(seed, n).choice(rows, most + tests, False) for n in range(orders)])
    taught, tested = drawn[:, :most], drawn[:, most:]

    settings = encoded, stage_cost, prior, sizes
    work = [(*settings, *each) for each in zip(taught, tested, strict=True)]
    right, stages = np.array(in_parallel(_one_learner, work, n_jobs, progress)).transpose(2, 0, 1)
    classes = pd.factorize(pd.Series(encoded.results))[0]
    rng = generator(seed, MAX_ORDERS)  # the orders have used the numbers below this
    curves = {
        "examples": sizes,
        "learner": right.mean(axis=0),
        "network": _networks(encoded, classes, sizes, taught, tested, rng),
        "commonest": [_commonest(classes[taught[:, :size]], classes[tested]) for size in sizes],
    }
    shares = {stage: (stages == at).mean(axis=0) for at, stage in enumerate(STAGES)}
    return pd.DataFrame(curves | shares)


def _one_learner(
    encoded: EncodedTable,
    stage_cost: float,
    prior: str,
    sizes: list[int],
    taught: Integers,
    tested: Integers,
) -> list[tuple[float, int]]:
    """The share of the test rows that it gets right, and its stage, at each size."""
    memory, scores = encoded.new_memory(stage_cost, prior), []
    for size in sizes:
        encoded.teach(memory, taught[len(memory.results) : size].tolist())
        guesses = memory.guesses(encoded.objects[tested], with_reasons=False)
        results = [encoded.results[row] for row in tested]
        right = [guess.outcome == result for guess, result in zip(guesses, results, strict=True)]
        scores.append((float(np.mean(right)), STAGES.index(memory.belief().stage)))
    return scores


def _networks(
    encoded: EncodedTable,
    classes: Integers,
    sizes: list[int],
    taught: Integers,
    tested: Integers,
    rng: np.random.Generator,
) -> list[float]:
    """The share of the test rows that the networks get right at each size, one for each order."""
    # An input for each number, scaled from 0 to 1, and an input for each label.
    columns = pd.DataFrame(encoded.encoding.columns(encoded.objects))
    values = pd.get_dummies(columns).to_numpy(float)
    inputs = (values - values.min(axis=0)) / np.where(span := np.ptp(values, axis=0), span, 1)
    outputs = classes.max() + 1

    def side_by_side(rows: Integers) -> tuple[np.ndarray, np.ndarray]:
        """Inputs and targets by example, unit and network."""
        by_example = inputs[rows].transpose(1, 2, 0).astype(np.float32, "C")
        return by_example, targets_for(classes[rows].T, outputs)

    scores, test = [], side_by_side(tested)
    for size in sizes:
        start = Weights.draw(len(taught), inputs.shape[1], outputs, Options(), rng)
        networks = Networks(start, Options())
        networks.train(*side_by_side(taught[:, :size]), EPOCHS)
        scores.append(1 - float(networks.error(*test, "misclassified").mean()))
    return scores


def _commonest(taught: Integers, tested: Integers) -> float:
    guesses = np.array([np.bincount(classes).argmax() for classes in taught])
    return float((tested == guesses[:, np.newaxis]).mean())
