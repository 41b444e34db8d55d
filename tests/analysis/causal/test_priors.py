import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.causal import PRIORS, PriorFamily, causal_support, named_prior, plot_learning


@given(st.floats(0, 300), st.floats(0, 300))
def test_a_label_is_read_back_exactly(alpha, beta):
    assert named_prior(named_prior("ss+", alpha, beta).label) == ("ss+", alpha, beta)


def test_spellings():
    assert named_prior(" SS  alpha = 10 ").label == "ss alpha=10"
    assert named_prior("ss alpha=10", alpha=5).label == "ss"


def test_a_new_entry_works_everywhere(monkeypatch, pagi, grid):
    mild = PriorFamily("a mild ns", "#123456", {"alpha": 3.0}, preventive=((1, 1),))
    monkeypatch.setitem(PRIORS, "mild", mild)
    expected = pytest.approx(grid((1, 7, 6, 2), "preventive", "ns", alpha=3).support)
    assert causal_support(1, 7, 6, 2, prior="mild") == expected
    counts = "--e1-c1", 1, "--e0-c1", 7, "--e1-c0", 6, "--e0-c0", 2
    (row,) = json.loads(pagi("support", *counts, "--prior", "mild", "--json").stdout)
    assert row["support"] == expected
    assert plot_learning([1, 0], [1, 0], priors="mild").axes[0].lines[0].get_color() == "#123456"
