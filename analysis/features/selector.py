"""Algorithm 1 as a scikit-learn feature selector."""

from collections.abc import Hashable, Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.checks import check_count
from analysis.features.options import Options
from analysis.features.selection import select_features
from analysis.features.workers import generator, settle_seed


class BackpropFeatureSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keep the `k` columns that win most often under `select_features`.

    The other parameters are those of `select_features` and of `Options`. `random_state` is
    scikit-learn's name for `seed`, and overrides it.

    Attributes:
        wins_: The wins of each column.
        ranking_: Each column's place, from 1 for the most wins.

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
        values, y = validate_data(self, X, y, ensure_min_samples=2)
        check_count("k", self.k, most=self.n_features_in_)
        table = pd.DataFrame(values, columns=getattr(self, "feature_names_in_", None))
        state = self.seed if self.random_state is None else self.random_state
        seed = settle_seed(
            state.randint(2**31) if isinstance(state, np.random.RandomState) else state
        )
        options = self.get_params() | {"seed": seed}
        del options["k"], options["random_state"]

        self.wins_ = select_features(table, y, **options).to_numpy()
        # Among equal wins a constant column comes last, and the rest go by lot, not by position.
        is_constant = (values == values[0]).all(axis=0)
        order = np.lexsort((generator(seed).permutation(len(self.wins_)), is_constant, -self.wins_))
        self.ranking_: NDArray[np.intp] = order.argsort() + 1
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.ranking_ <= self.k

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
