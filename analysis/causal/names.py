"""The model's vocabulary. It imports nothing, so that the command line can offer it."""

COUNTS = ("e1_c1", "e0_c1", "e1_c0", "e0_c0")  # effect present or not, cause present or not
DIRECTIONS = ("generative", "preventive", "unknown")
PRIORS = ("ns", "uniform", "ss", "ss+")
