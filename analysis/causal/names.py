from analysis.causal.constants import BASELINES, COUNTS, DIRECTIONS
from analysis.causal.priors import PRIORS as _PRIORS

__all__ = ["BASELINES", "COUNTS", "DIRECTIONS", "MODELS", "PRIORS", "QUERIES"]

PRIORS = tuple(_PRIORS)
MODELS = PRIORS + BASELINES
QUERIES = ("structure", "strength")  # is there a link? how strong is it?
