"""What a student sees after passing the wrong kind of thing, or asking for help."""

import inspect

import pandas as pd
import pytest

import analysis
from analysis import InputError
from analysis.features import Options

COUNTS = 6, 2, 2, 6
TABLE = pd.DataFrame({"size": [1.5, 2.5, 3.5] * 4, "lab": "A", "outcome": [0, 1, 1] * 4})
X, Y = TABLE[["size"]], TABLE["outcome"]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "cause"),
    [
        ("causal_support", [COUNTS], {}, "four arguments.*only a tuple"),
        ("causal_support", COUNTS, {"log_prior_odds": "1"}, "odds must be a finite number"),
        ("causal_support", COUNTS, {"alpha": TABLE}, "number, not this DataFrame$"),
        ("causal_direction", [[[1], [1, 2]], 1, 1, 1], {}, "e1_c1 holds lists"),
        ("strength_interval", COUNTS, {"level": "95%"}, "level must be a finite number"),
        ("causal_table", [TABLE], {"cause": Y}, "cause must be a name"),
        ("causal_table", [TABLE], {"effect": Y}, "effect must be the name of one column"),
        ("causal_table", [TABLE], {"count": Y}, "count must be the name of one column"),
        ("causal_table", [TABLE], {"totals": "no"}, "totals must be True or False"),
        ("plot_priors", [3], {}, "priors must be a name"),
        ("select_features", [X, Y], {"rate": 1}, "no option 'rate'.*learning_rate"),
        ("select_features", [X, Y], {"learning_rate": "0.1"}, "learning_rate must be a finite"),
        ("select_features", [X, Y], {"ranges": (1, 255)}, "ranges must be like"),
        ("select_features", [X, Y], {"n_jobs": "all"}, "jobs cannot be 'all'"),
        ("feature_wins", [TABLE, Y], {}, "target must be the name of one column"),
        ("feature_wins", [TABLE], {"epochs": "20"}, "at most 10,000, not '20'"),
        ("feature_wins", [TABLE], {"progress": True}, "progress must be a function"),
        ("choose_columns", ["trials.csv"], {}, "DataFrame, not a str"),
        ("replicate_floating", ["trials.csv"], {}, "DataFrame, not a str"),
        ("explain", [TABLE], {"level": "5%"}, "level must be a finite number"),
        ("learn", [TABLE], {"progress": True}, "progress must be a function"),
        ("learn", [TABLE], {"reasons": "no"}, "reasons must be True or False"),
        ("learn", [TABLE], {"stage_cost": "1"}, "from 0 to 100, not '1'"),
        ("plot_stages", ["curves.csv"], {}, "DataFrame, not a str"),
        ("plot_wins", [TABLE], {}, "a table from feature_wins"),
    ],
)
def test_a_wrong_kind_of_argument_is_named(name, arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        getattr(analysis, name)(*arguments, **options)


@pytest.mark.parametrize(
    "name",
    [
        *("causal_support", "causal_strength", "causal_direction", "causal_table", "count_table"),
        *("strength_interval", "effect_chance", "plot_learning", "plot_priors", "select_features"),
    ],
)
def test_help_shows_no_private_types(name):
    signature = str(inspect.signature(getattr(analysis, name)))
    assert "numpy" not in signature
    assert len(signature) < 600


def test_results_print_briefly():
    assert repr(Options(ties="first")) == "Options(ties='first')"
    assert repr(analysis.choose_columns(TABLE)).splitlines() == [
        "Target: outcome",
        "Features: size",
        "Left out 'lab': it is constant.",
    ]
    assert "np." not in repr(analysis.strength_interval(*COUNTS))
