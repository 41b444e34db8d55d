"""Algorithm 1 as a scikit-learn feature selector."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.arrays import Integers, Mask
from analysis.checks import check_count
from analysis.errors import InputError
from analysis.features.options import Options
from analysis.features.selection import select_features
from analysis.features.workers import generator, settle_seed


class BackpropFeatureSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn selector that keeps the `k` columns that win most often in Algorithm 1.

    `select_features` describes the algorithm. The columns must hold numbers.

    Args:
        k: How many columns to keep.
        n_examples: How many rows each network learns from.
        epochs: How many times it goes through those rows.
        iterations: How many times the candidates compete. Each time, one of them wins.
        seed: The same seed gives the same result. None draws a new seed.
        learning_rate: The size of each step of learning. It is above 0 and at most 100.
        weight_range: Weights and biases start at random between minus and plus this, from 0 to 100.
        hidden_units: How many hidden units a network has, from 1 to 100.
        activation: The hidden units' function, "logistic" or "tanh". Outputs are always logistic.
        scaling: How a column is brought to the range 0 to 1. "range" maps its least and greatest
            values to 0 and 1, "rank" spreads its values evenly, and "none" leaves them alone.
            "auto" means "rank" for constructed candidates, whose ratios are skewed, and otherwise
            "range".
        ranges: Columns to stretch to another range after scaling, as in `{"mass": (1, 255)}`.
        error: What the winner has least of: "squared" error, or "misclassified" examples.
        ties: A tie goes to a "random" one of the best candidates, or to the "first" of them.
        new_examples: Whether each iteration draws its own examples. If not, all share one draw.
        random_state: This is scikit-learn's name for `seed`, and it is used if you give both.
        n_jobs: How many processes share the work; -1 is one for each core. The result is the same.

    Attributes:
        wins_: After `fit`, the number of wins of each column.
        ranking_: After `fit`, each column's place, from 1 for the most wins.

    Examples:
        >>> X = [[size, size * 7 % 5] for size in range(40)]
        >>> y = [size > 19 for size in range(40)]
        >>> BackpropFeatureSelector().fit(X, y).get_support().tolist()
        [True, False]
    """

    def __init__(
        self,
        k: int = 1,
        *,
        n_examples: int = 10,
        epochs: int = 20,
        iterations: int = 1000,
        seed: int | None = 0,
        learning_rate: float = Options.learning_rate,
        weight_range: float = Options.weight_range,
        hidden_units: int = Options.hidden_units,
        activation: str = Options.activation,
        scaling: str = Options.scaling,
        ranges: Mapping[Hashable, tuple[float, float]] | None = Options.ranges,
        error: str = Options.error,
        ties: str = Options.ties,
        new_examples: bool = Options.new_examples,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.n_examples = n_examples
        self.epochs = epochs
        self.iterations = iterations
        self.seed = seed
        self.learning_rate = learning_rate
        self.weight_range = weight_range
        self.hidden_units = hidden_units
        self.activation = activation
        self.scaling = scaling
        self.ranges = ranges
        self.error = error
        self.ties = ties
        self.new_examples = new_examples
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: pd.DataFrame | ArrayLike, y: ArrayLike) -> Self:
        """Run Algorithm 1, and rank the columns by their wins.

        Args:
            X: A table of numbers, without gaps.
            y: The outcome of each row.

        Returns:
            This selector.

        Raises:
            InputError: If the data or a parameter cannot be used.
        """
        try:
            values, y = validate_data(self, X, y, ensure_min_samples=2)
        except ValueError as error:
            raise InputError(str(error)) from error
        check_count("k", self.k, most=self.n_features_in_)
        table = pd.DataFrame(values, columns=getattr(self, "feature_names_in_", None))
        state = self.seed if self.random_state is None else self.random_state
        seed = settle_seed(
            state.randint(2**31) if isinstance(state, np.random.RandomState) else state
        )
        options = self.get_params() | {"seed": seed}
        del options["k"], options["random_state"]

        self.wins_ = select_features(table, y, **options).to_numpy()
        # Of columns with equal wins, a constant one comes last. The others are ordered at random.
        is_constant = (values == values[0]).all(axis=0)
        order = np.lexsort((generator(seed).permutation(len(self.wins_)), is_constant, -self.wins_))
        self.ranking_: Integers = order.argsort() + 1
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.ranking_ <= self.k

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
