import json

import pandas as pd
import pytest

from analysis import InputError, causal_table
from analysis.causal import COUNTS


def two_rows(yes, no, **others):
    return pd.DataFrame({"drug": [1, 0], yes: [30, 10], no: [70, 90], **others})


def counts(result):
    return result[list(COUNTS)].to_numpy().tolist()


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (two_rows("Successes", "Failures"), {}),
        (two_rows("effect", "no effect"), {}),
        (two_rows("yes", "no", total=100), {"cause": "drug"}),
        (two_rows("cured", "not_cured"), {"effect": "cured"}),
        (two_rows("failure", "success"), {"effect": "failure"}),
        (two_rows("died", "survived"), {"effect": "died", "no_effect": "survived"}),
    ],
)
def test_two_columns_of_counts_give_the_four_counts(table, options):
    assert counts(causal_table(table, **options)) == [[30, 70, 10, 90]]


def test_the_command_sums_the_rows_of_each_group(pagi, tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text(
        "site,arm,ill,well\nA,pill,3,7\nA,sham,1,9\nA,pill,2,0\nB,pill,5,5\nB,sham,0,4\n"
    )
    options = "--cause", "arm=pill", "--effect", "ill", "--no-effect", "well", "--by", "site"
    rows = json.loads(pagi("support", path, *options, "--json").stdout)
    assert counts(pd.DataFrame(rows)) == [[5, 7, 1, 9], [5, 5, 0, 4]]


def test_a_success_in_each_trial_is_not_taken_for_a_count():
    trials = pd.DataFrame({"drug": [1, 0] * 3, "success": [1, 0] * 3, "failure": [0, 1] * 3})
    assert len(causal_table(trials, cause="drug", effect="success")) == 6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cause": "drug"}, "--no-effect"),
        ({"cause": "drug", "effect": "died"}, "--no-effect"),
        ({"no_effect": "survived"}, "needs --effect"),
        ({"effect": "died", "no_effect": "died"}, "both the effect and its absence"),
    ],
)
def test_it_is_not_guessed_which_column_is_the_effect(options, cause):
    with pytest.raises(InputError, match=cause):
        causal_table(two_rows("died", "survived"), **options)


def test_participants_with_one_row_each_are_pooled():
    people = pd.concat([two_rows("hits", "misses")] * 2).assign(participant=list("abcd"))
    assert counts(causal_table(people, cause="drug")) == [[60, 140, 20, 180]]


@pytest.mark.parametrize("cell", [-1, "9O", None])
def test_a_bad_count_is_named_by_its_own_row(cell):
    with pytest.raises(InputError, match="Row 2, column 'misses'"):
        causal_table(two_rows("hits", "misses").assign(misses=[70, cell]))
