"""The classic measures of contingency, against which the Bayesian models are compared."""

import numpy as np

from analysis.arrays import Values
from analysis.causal.counts import Counts


def baselines(tables: Counts, direction: str) -> dict[str, Values]:
    """ΔP, Cheng's causal power and Pearson's χ², each NaN where it is undefined.

    Power is negative where the data point against the direction. If the direction is unknown it
    follows ΔP, and prevention is negative.
    """
    a, b, c, d = tables.astype(float)
    base_rate = _ratio(c, c + d)
    delta_p = _ratio(a * d - b * c, (a + b) * (c + d))
    generation = _ratio(delta_p, 1 - base_rate)
    prevention = _ratio(0 - delta_p, base_rate)  # unlike −x, 0 − x never prints as -0
    if direction == "unknown":
        # With ΔP = 0 power is 0, unless a ceiling or a floor could hide a cause.
        power = np.select(
            [delta_p > 0, delta_p < 0], [generation, -prevention], generation * prevention
        )
    else:
        power = generation if direction == "generative" else prevention
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    chi_squared = _ratio((a + b + c + d) * (a * d - b * c) ** 2, margins)
    return {"delta_p": delta_p, "power": power, "chi_squared": chi_squared}


def _ratio(top: Values, bottom: Values) -> Values:
    return top / np.where(bottom == 0, np.nan, bottom)
