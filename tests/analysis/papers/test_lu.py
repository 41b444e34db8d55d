import json

from analysis.causal import named_prior
from analysis.papers import lu


def test_the_claims_hold_with_the_papers_figures(pagi):
    claims = json.loads(pagi("replicate", "causal", "--json").stdout)
    assert [claim["verdict"] for claim in claims] == ["holds"] * 4 + ["cannot be recomputed"] * 3
    text = " ".join(pagi("replicate", "causal").stdout.split())
    for figures in (
        "0.146 under ns and 1.891",
        "-2.016 under ns and 3.385",
        "-5.718 under ns and 8.687",
        "10.591 under ns and 2.215",
    ):
        assert figures in text


def test_the_claims_fail_for_a_flat_prior(monkeypatch):
    flat = named_prior("uniform")
    monkeypatch.setattr("analysis.causal.priors._parsed", lambda spelling: flat)
    assert set(lu.replicate_causal().claims["verdict"][:4]) == {"does not hold"}


def test_our_own_tables_are_labelled_as_ours():
    titles = [axes.get_title() for axes in lu.plot_predictions(lu.replicate_causal()).axes]
    assert ["our own" in title for title in titles[:3]] == [True, False, True]
