import numpy as np
import pytest
from scipy.special import exprel, hyp1f1

from analysis.causal.tilts import log_tilt


@pytest.mark.parametrize("slope", [0.01, 5, -5, 30, -30, 300, -700])
def test_the_series_for_many_cases_agrees_with_kummers_function(slope):
    p, q = np.floor(10 ** np.random.default_rng(0).uniform(0, 7, (2, 6000))) - 1
    rising = p if slope > 0 else q
    expected = np.log(hyp1f1(rising + 1, p + q + 2, abs(slope)) / exprel(abs(slope)))
    np.testing.assert_allclose(log_tilt(p, q, np.array([slope]))[0], expected, atol=1e-10)
