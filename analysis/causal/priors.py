"""The table of priors over w0, the background's strength, and w1, the candidate's.

A prior has a peak at some corners of the unit square. The density falls from each by a factor of
e^alpha along either side, and under Graph 1 it is also multiplied by e^(beta·w1).

This module is light to import, so that the command line can offer the priors.
"""

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from analysis import style
from analysis.checks import check_choice, check_number
from analysis.errors import InputError, shown

Corners = tuple[tuple[int, int], ...]  # each is a (w0, w1)

MAX_SLOPE = 700  # e to this power still fits a float
ONE_CAUSE_ALONE: Corners = (0, 1), (1, 0)


class PriorFamily(NamedTuple):
    """An entry of `PRIORS`.

    Attributes:
        description: What the prior expects, in words that can follow "expects".
        colour: Its colour in every plot.
        parameters: The published values of `alpha` and `beta`, if it has them.
        generative: The corners (w0, w1) at which it peaks, if the candidate produces the effect.
        preventive: The same, if the candidate prevents the effect.
    """

    description: str
    colour: str
    parameters: Mapping[str, float]
    generative: Corners = ONE_CAUSE_ALONE
    preventive: Corners = ((1, 1), (1, 0))

    @property
    def models_a_person(self) -> bool:
        """Whether the prior is biased on purpose, to model a person's judgement."""
        return bool(self.parameters)


PRIORS = {
    "ns": PriorFamily(
        "one necessary and sufficient cause", style.BLUE, {"alpha": 30.0}, preventive=((1, 1),)
    ),
    "uniform": PriorFamily("no strength more than another", style.ORANGE, {}),
    "ss": PriorFamily("sparse and strong causes", style.GREEN, {"alpha": 5.0}),
    "ss+": PriorFamily(
        "sparse causes, and any link to be strong", style.VERMILION, {"alpha": 5.0, "beta": 20.0}
    ),
}
"""The priors, by name. To add one of your own, add a `PriorFamily` to this dictionary."""

DATA_PRIOR = "uniform"  # answers questions about data, and is the default
PERSON_PRIOR = "ns"  # stands beside it, for what a person would make of the data


class Prior(NamedTuple):
    """An entry of `PRIORS` with values for its parameters. `named_prior` makes one."""

    name: str
    alpha: float = 0.0
    beta: float = 0.0

    @property
    def family(self) -> PriorFamily:
        return PRIORS[self.name]

    @property
    def span(self) -> float:
        """The most by which the log density of one peak varies."""
        return 2 * self.alpha + self.beta

    @property
    def label(self) -> str:
        """The name, with any parameter that is not the published one. `named_prior` reads it."""
        changed = (
            f"{key}={getattr(self, key)!r}".removesuffix(".0")
            for key, published in self.family.parameters.items()
            if getattr(self, key) != published
        )
        return " ".join([self.name, *changed])

    @property
    def strength_is(self) -> str:
        return "modelled judgement" if self.span else "estimate"


def named_prior(
    spelling: str | None, alpha: float | None = None, beta: float | None = None
) -> Prior:
    """The prior that is spelt like "ns" or "ss+ alpha=10 beta=5". None gives the default.

    Args:
        spelling: A name in `PRIORS`, and any parameters that differ from the published ones.
        alpha: Replaces the alpha of the spelling.
        beta: Replaces the beta of the spelling.

    Returns:
        The prior, with a value for each parameter.

    Raises:
        InputError: The name is unknown, or a parameter is not the prior's or is out of range.

    Examples:
        >>> named_prior("SS alpha=10").label
        'ss alpha=10'
    """
    if spelling is None:
        spelling = DATA_PRIOR
    elif not isinstance(spelling, str):
        check_choice("prior", spelling, PRIORS)
    prior = _parsed(spelling)
    if alpha is None and beta is None:
        return prior
    return _with_parameters(prior, {"alpha": alpha, "beta": beta})


def check_odds(log_prior_odds: float) -> None:
    check_number("the log prior odds", log_prior_odds)


@functools.lru_cache
def _parsed(spelling: str) -> Prior:
    name, *settings = re.sub(r"\s*=\s*", "=", spelling.lower()).split() or [""]
    published = Prior(name, **PRIORS[check_choice("prior", name, PRIORS)].parameters)
    given = {key: value for key, _, value in (setting.partition("=") for setting in settings)}
    if len(given) < len(settings) or not given.keys() <= set(Prior._fields[1:]):
        raise InputError(f"a prior is spelt like 'ns' or 'ss+ alpha=10 beta=5', not {spelling!r}")
    return _with_parameters(published, given)


def _with_parameters(prior: Prior, given: Mapping[str, str | float | None]) -> Prior:
    values = {"alpha": prior.alpha, "beta": prior.beta}
    for key, value in given.items():
        try:
            values[key] = values[key] if value is None else float(value)
        except (TypeError, ValueError):
            raise InputError(f"{key} must be a number, not {shown(value)}") from None
        if values[key] and key not in prior.family.parameters:
            others = ", ".join(name for name, family in PRIORS.items() if key in family.parameters)
            raise InputError(f"the {prior.name} prior has no {key}; choose one that has: {others}")
    alpha, beta = values.values()
    if not (alpha >= 0 and beta >= 0 and alpha + beta <= MAX_SLOPE):
        raise InputError(
            f"alpha and beta must be 0 or more, and together at most {MAX_SLOPE}; "
            f"they are {alpha:g} and {beta:g}"
        )
    return Prior(prior.name, alpha, beta)
