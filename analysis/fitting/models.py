"""The priors and baselines that can be fitted, and what each predicts of a condition."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal import BASELINES, PRIORS, Counts, Prior, baselines, named_prior, weigh
from analysis.checks import check_choice
from analysis.errors import InputError
from analysis.fitting.constants import MODELS


class Questions(NamedTuple):
    """Tables of counts, the direction that is asked about for each, and the query for all."""

    tables: Counts
    directions: NDArray[np.str_]
    query: str

    def only(self, chosen: NDArray[np.bool_]) -> "Questions":
        return Questions(self.tables[:, chosen], self.directions[chosen], self.query)


class Model(NamedTuple):
    """A prior, or a baseline if `prior` is None."""

    name: str
    prior: Prior | None = None
    fits_alpha: bool = False
    log_prior_odds: float = 0.0

    @property
    def alpha(self) -> float:
        return (
            self.prior.alpha if self.prior and "alpha" in self.prior.family.parameters else np.nan
        )

    def at_alpha(self, alpha: float) -> "Model":
        return self._replace(prior=self.prior and self.prior._replace(alpha=alpha))

    def predict(self, questions: Questions) -> Values:
        """The support, strength or baseline of each table. Higher predicts a higher rating."""
        values = np.empty(len(questions.directions))
        for direction in np.unique(questions.directions).tolist():
            rows = questions.directions == direction
            values[rows] = self._predict(questions.tables[:, rows], direction, questions.query)
        # A small γ would blow up the rounding error of a zero. Adding 0 turns −0 into 0.
        return values.round(10) + 0

    def _predict(self, tables: Counts, direction: str, query: str) -> Values:
        if self.prior:
            is_strength = query == "strength"
            support, strength = weigh(tables, direction, self.prior, with_strength=is_strength)
            return strength if is_strength else support + self.log_prior_odds
        measures = baselines(tables, direction)
        size: Values = abs(measures[self.name])
        if query == "structure" and direction == "unknown":
            return size
        signed: Values = np.sign(measures["delta_p"]) * size
        return -signed if direction == "preventive" else signed


def named_models(
    spellings: Iterable[str],
    *,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
    fit_alpha: bool = False,
) -> list[Model]:
    """Turn names such as "power", "ns" and "ss alpha=10" into models, dropping any repeats.

    `alpha`, `beta` and `fit_alpha` apply to each prior that has that parameter, unless its
    name sets it.
    """
    models = {}
    for spelling in spellings:
        name = check_choice("model", (str(spelling).lower().split() or [""])[0], MODELS)
        if name in BASELINES:
            if spelling.lower().strip() != name:
                raise InputError(f"{name} has no parameters, so {spelling!r} is not a model")
            models[name] = Model(name)
            continue
        spelt = named_prior(spelling)
        set_here = [key for key in PRIORS[name].parameters if key in spelling.lower()]
        unset = PRIORS[name].parameters.keys() - set_here
        prior = named_prior(
            spelling, alpha if "alpha" in unset else None, beta if "beta" in unset else None
        )
        label = " ".join([name, *(f"{key}={getattr(spelt, key):.12g}" for key in set_here)])
        models[label] = Model(label, prior, fit_alpha and "alpha" in unset, log_prior_odds)
    return list(models.values())
