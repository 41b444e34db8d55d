"""The model's vocabulary. It is light to import, so that the command line can offer it."""

COUNTS = ("e1_c1", "e0_c1", "e1_c0", "e0_c0")  # effect present or not, cause present or not
DIRECTIONS = ("generative", "preventive", "unknown")
PRIORS = ("ns", "uniform", "ss", "ss+")
BASELINES = ("delta_p", "power", "chi_squared")
MODELS = PRIORS + BASELINES
QUERIES = ("structure", "strength")  # is there a link? how strong is it?
