"""The names of the counts, directions and baselines. Light to import, for the command line."""

COUNTS = ("e1_c1", "e0_c1", "e1_c0", "e0_c0")  # effect present or not, cause present or not
DIRECTIONS = ("generative", "preventive", "unknown")
BASELINES = ("delta_p", "power", "chi_squared")
