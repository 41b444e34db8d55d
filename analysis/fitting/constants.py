"""The choices and limits of a fit. This file imports quickly, so `--help` can list them."""

from analysis.causal import BASELINES, DIRECTIONS, PRIORS

MODELS = (*PRIORS, *BASELINES)
QUERIES = ("structure", "strength")  # is there a link? how strong is it?
ASKED_DIRECTIONS = (*DIRECTIONS, "contingency")  # contingency: the way that each table points
DESIGN_DIRECTIONS = (*DIRECTIONS, "both")
FREE_PARAMETERS = ("alpha",)  # what can be fitted besides γ
CONDITION_LABELS = ("study", "experiment", "query", "direction", "framing")
MAX_ROWS = 1_000_000
