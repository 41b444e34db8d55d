import io

import pandas as pd
import pytest

from analysis import causal_table, use_columns
from analysis.causal import COUNTS
from analysis.errors import InputError

EVENTS = {"cause": "pill", "effect": "rash"}


def table(text):
    return pd.read_csv(io.StringIO("\n".join(text.split())))


def counted(frame, **options):
    return causal_table(frame, **options)[list(COUNTS)].to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("pill,rash,count 1,1,90 1,0,10 0,1,10 0,0,90", "count"),
        ("row,pill,rash,patients 1,1,1,9 2,1,0,4 3,0,0,7", "patients"),
        ("site,pill,rash,Freq a,1,1,9 a,0,0,4 b,1,1,7", "Freq"),
        (
            "sex,pill,rash,people "
            + " ".join(f"{s},{i // 2},{i % 2},{9 - i}" for s in "fm" for i in range(4)),
            "people",
        ),
    ],
)
def test_a_table_that_looks_like_frequencies_gets_a_question(text, column):
    with pytest.raises(InputError, match=f"add --count {column}. If"):
        causal_table(table(text), **EVENTS)
    assert sum(counted(table(text), **EVENTS, count=False)[-1]) == len(table(text))
    assert sum(*counted(table(text), **EVENTS, count=column)) == table(text)[column].sum()


@pytest.mark.parametrize(
    "text",
    [
        "n,pill,rash 1,1,1 2,1,0 3,0,1 4,0,0",
        "rt,pill,rash 310,1,1 452,1,0 399,0,1 512,1,1",
        "rt,pill,rash 0.3,1,1 0.4,1,0 0.3,0,1 0.5,0,0",
    ],
)
def test_trial_numbers_and_measurements_are_no_frequencies(text):
    assert sum(counted(table(text), **EVENTS)[-1]) == 4


def test_frequencies_are_summed_within_each_group():
    frame = table("site,pill,rash,k Leeds,1,1,5 York,0,1,2 leeds,1,1,1 Leeds,0,0,3")
    result = causal_table(frame, **EVENTS, count="k", by="site")
    assert result[["site", *COUNTS]].to_numpy().tolist() == [
        ["Leeds", 6, 0, 0, 3],
        ["York", 0, 0, 2, 0],
    ]


def test_rows_of_counts_are_summed_within_each_group():
    frame = table("site,e1_c1,e0_c1,e1_c0,e0_c0 a,1,2,3,4 b,1,1,1,1 a,10,20,30,40")
    assert counted(frame, by="site") == [[11, 22, 33, 44], [1, 1, 1, 1]]
    with pytest.raises(InputError, match="differ in 'prior' cannot be counted together"):
        causal_table(frame.assign(prior=["ns", "ns", "ss"]), by="site")


def test_counts_may_come_as_cells_or_as_rates_but_four_cues_are_no_cells():
    assert counted(table("a,b,c,d 6,2,1,7")) == [[6, 2, 1, 7]]
    assert counted(table("p_c1,p_c0,n_each 0.75,0.125,8")) == [[6, 2, 1, 7]]
    with pytest.raises(InputError, match="which column holds the effect"):
        causal_table(table("A,B,C,D,food 1,0,1,1,0 0,1,1,0,1"))


def test_each_participant_is_counted_apart_unless_they_are_pooled():
    frame = table("Subject_ID,pill,rash 7,1,1 3,1,0 7,0,0 3,0,1")
    assert counted(frame, **EVENTS) == [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 1], [0, 1, 1, 0]]
    assert counted(frame, **EVENTS, totals=True) == [[1, 0, 0, 1], [0, 1, 1, 0]]
    assert counted(frame, **EVENTS, totals=True, participant=False) == [[1, 1, 1, 1]]


def test_participants_with_one_row_each_make_one_table():
    frame = table("subject,pill,rash a,1,1 b,1,0 c,0,0 d,0,0")
    assert counted(frame, **EVENTS, totals=True) == [[1, 1, 0, 2]]


def test_rows_with_gaps_are_left_out_and_counted(caplog):
    frame = table("note,pill,rash,k hello,,, ,1,1,2 ,1,,3 ,0,0,4")
    assert counted(frame, **EVENTS, count="k") == [[2, 0, 0, 4]]
    assert "Left out 2 of 4 rows" in caplog.text
    with pytest.raises(InputError, match="Row 4, column 'k' is missing"):
        causal_table(frame.replace(4, None), **EVENTS, count="k")


def test_other_codes_must_be_explained():
    frame = table("drug,pain 2,bad 2,bad 1,bad 1,fine 2,fine")
    with pytest.raises(InputError, match=r"'drug' holds 1 and 2.* drug=1 or drug=2"):
        causal_table(frame, cause="drug", effect="pain")
    assert counted(frame, cause="drug=2", effect="pain=Bad", totals=True) == [[2, 1, 1, 1]]


def test_columns_may_stand_for_ours():
    frame = table("who,pill,rash,k,way a,1,1,5,preventive a,0,0,3,preventive b,0,1,2,generative")
    frame = use_columns(frame, EVENTS | {"count": "k", "participant": "who", "direction": "way"})
    assert counted(frame) == [[5, 0, 0, 3], [0, 0, 2, 0]]
    assert list(causal_table(frame)["direction"]) == ["preventive", "generative"]


def test_roles_name_the_cause_and_the_effect_and_joined_recordings_stay_apart():
    frame = table("cue,late,reward,size,recording 1,0,1,9,0 0,1,0,0,0 1,1,0,0,1 0,0,0,0,1")
    roles = dict(zip(frame, ["feature", None, "outcome", "outcome", "bookkeeping"], strict=True))
    frame.attrs["about"] = {"columns": [{"name": n, "role": role} for n, role in roles.items()]}
    assert counted(frame, totals=True) == [[1, 0, 0, 1], [0, 1, 0, 1]]


def test_the_direction_of_a_stimulus_is_no_direction_of_a_cause():
    frame = table("direction,pill,rash left,1,0 right,1,1 left,0,1")
    result = causal_table(frame, **EVENTS, by="direction", totals=True)
    assert list(result["input_direction"]) == ["left", "right"]
    assert list(result["direction"]) == ["preventive", "generative"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "with --effect COLUMN. These hold yes and no: a, b, c, e"),
        ({"cause": ["a", "b", "c"], "effect": "e"}, "one cause or two, not 3"),
        ({"cause": ["a", "A"], "effect": "e"}, "'a' is given twice"),
        ({"cause": "a", "effect": "e", "by": "a"}, "'a' is given twice"),
        ({"cause": "a", "effect": "e", "direction": ["generative"] * 2}, "Give one direction"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        causal_table(table("a,b,c,e 1,0,1,1 0,1,1,0"), **options)
