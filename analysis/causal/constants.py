"""The names of the counts, directions and other columns. Light to import, for the command line."""

COUNTS = ("e1_c1", "e0_c1", "e1_c0", "e0_c0")  # effect present or not, cause present or not
DIRECTIONS = ("generative", "preventive", "unknown")
BASELINES = ("delta_p", "power", "chi_squared")

# With two candidates: the same four with the other candidate present, and with it absent.
PAIR_COUNTS = tuple(f"{count}_{other}" for other in ("o1", "o0") for count in COUNTS)

MODEL_COLUMNS = ("direction", "other_direction", "prior", "log_prior_odds")  # read and written

# What a table may give in place of some counts: the share of effects, and the sizes of the groups.
RATES_AND_SIZES = ("p_c1", "p_c0", "n_c1", "n_c0", "n_each", "n_total")
