"""The words of a fit. They are light to import, so that the command line can offer them."""

from analysis.causal import BASELINES, DIRECTIONS, PRIORS

MODELS = (*PRIORS, *BASELINES)
QUERIES = ("structure", "strength")  # is there a link? how strong is it?
ASKED_DIRECTIONS = (*DIRECTIONS, "contingency")  # the last gives each table that of its own ΔP
DESIGN_DIRECTIONS = (*DIRECTIONS, "both")
FREE_PARAMETERS = ("alpha",)  # that can be fitted besides γ
CONDITION_LABELS = ("study", "experiment", "query", "direction", "framing")
MAX_ROWS = 1_000_000
