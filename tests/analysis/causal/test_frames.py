import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from analysis.causal import COUNTS, causal_table, running_counts
from analysis.errors import InputError


def counts(*tables, **columns):
    return pd.DataFrame(tables, columns=COUNTS).assign(**columns)


@pytest.mark.parametrize(
    ("table", "direction", "delta_p", "power"),
    [
        ((6, 2, 2, 6), "generative", 0.5, 2 / 3),
        ((6, 2, 2, 6), "preventive", 0.5, -2),
        ((1, 7, 4, 4), "preventive", -0.375, 0.75),
        ((1, 7, 4, 4), "unknown", -0.375, -0.75),
        ((6, 2, 2, 6), "unknown", 0.5, 2 / 3),
        ((4, 4, 4, 4), "unknown", 0, 0),
        ((8, 0, 8, 0), "generative", 0, np.nan),
        ((8, 0, 8, 0), "preventive", 0, 0),
        ((0, 8, 0, 8), "preventive", 0, np.nan),
        ((0, 8, 0, 8), "unknown", 0, np.nan),
        ((3, 5, 0, 0), "generative", np.nan, np.nan),
    ],
)
def test_delta_p_and_power(table, direction, delta_p, power):
    row = causal_table(counts(table), direction).iloc[0]
    assert [row["delta_p"], row["power"]] == pytest.approx([delta_p, power], nan_ok=True)


def test_chi_squared_is_pearsons_and_missing_with_an_empty_margin():
    tables = (7, 2, 3, 11), (10**9, 10**8, 5, 10**9), (8, 0, 8, 0)
    expected = [
        chi2_contingency(np.reshape(t, (2, 2)) * 1.0, correction=False)[0] for t in tables[:2]
    ]
    found = causal_table(counts(*tables))["chi_squared"]
    assert list(found) == pytest.approx([*expected, np.nan], nan_ok=True)


def test_each_row_has_its_own_direction_and_prior_unless_they_are_given():
    frame = counts(
        *[(16, 0, 12, 4), (0, 16, 4, 12)] * 2,
        direction=["Generative ", "preventive"] * 2,
        prior=["ns", "ns", "uniform", "uniform"],
    ).set_axis([7, 7, 3, 1])
    result = causal_table(frame)
    assert list(result["support"]) == pytest.approx([0.050, 10.591, 2.215, 2.215], abs=5e-4)
    assert list(result["strength_is"]) == ["modelled judgement"] * 2 + ["estimate"] * 2
    assert list(result.index) == [7, 7, 3, 1]

    overridden = causal_table(frame, "preventive", "ns")
    assert list(overridden["support"])[1::2] == pytest.approx([10.591] * 2, abs=5e-4)
    assert set(overridden["direction"]) == {"preventive"}
    assert overridden["input_direction"].equals(frame["direction"])


def test_no_input_column_is_lost_or_changed():
    frame = counts((8, 0, 0, 8), strength="high", input_strength=1, prior=0.3)
    frame = frame.rename(columns={"e1_c1": "E1 C1"})
    before = frame.copy()
    result = causal_table(frame, prior="ns", alpha=10)
    assert frame.equals(before)
    assert list(result.iloc[0, :7]) == list(frame.iloc[0])
    assert result.columns.is_unique
    assert result["prior"][0] == "ns alpha=10"


def test_with_no_model_chosen_the_data_come_first_and_a_person_beside_them():
    result = causal_table(counts((30, 70, 10, 90), (10, 90, 60, 40), (8, 0, 0, 8), prior=0.3))
    assert list(result["direction"]) == ["generative", "preventive", "generative"]
    assert list(result["support"]) == pytest.approx([4.490, 27.981, 8.019], abs=5e-4)
    assert list(result["strength"][:2]) == pytest.approx([0.218, 0.817], abs=5e-4)
    assert result["power"][1] == pytest.approx(5 / 6)
    assert result["ns_support"][2] == pytest.approx(17.848, abs=5e-4)
    assert "ns_support" not in causal_table(counts((8, 0, 0, 8)), prior="uniform")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"prior": "ss", "alpha": 10},
        {"prior": "ss+ beta=0", "alpha": 1 / 3, "direction": "unknown"},
        {"log_prior_odds": -1.5, "interval": True},
    ],
)
def test_results_that_are_fed_back_stay_the_same(options):
    result = causal_table(counts((6, 2, 2, 6), (1, 7, 5, 3), Power="mains"), **options)
    pd.testing.assert_frame_equal(causal_table(result), result)


def test_results_that_are_fed_back_under_another_model_are_all_renewed():
    frame = counts((6, 2, 2, 6))
    again = causal_table(causal_table(frame, interval=True), prior="ss")
    fresh = causal_table(frame, prior="ss", interval=True)
    pd.testing.assert_frame_equal(again[fresh.columns], fresh)


def test_progress_counts_up_to_every_row():
    reports = []
    frame = counts(*[(n, 1, 20, 1) for n in range(30)])
    causal_table(frame, prior="uniform", interval=True, progress=lambda *n: reports.append(n))
    assert len(reports) > 2
    assert reports == sorted(reports)
    assert reports[-1] == (30, 30)


def test_a_frame_without_rows_gives_none():
    assert causal_table(counts(), interval=True)["strength_low"].empty


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (counts((1, 1, 1, 1), (1, -4, 1, 1)), "Row 2, column 'e0_c1' is -4"),
        (counts((1, 1, 1, None)), "Row 1, column 'e0_c0' is missing"),
        (counts((1, 1, 1, 1), direction="up"), "Row 1, column 'direction' is 'up'"),
        (counts((1, 1, 1, 1), direction=None), "Row 1, column 'direction' is empty"),
        (counts((1, 1, 1, 1)).drop(columns="e1_c0"), "no column 'e1_c0'"),
        (counts((1, 1, 1, 1), prior="nss"), "Row 1, column 'prior': .* not 'nss'"),
        (counts((1, 1, 1, 1), log_prior_odds=None), "'log_prior_odds' must be a finite"),
    ],
)
def test_faults_are_located(frame, message):
    with pytest.raises(InputError, match=message):
        causal_table(frame)


def test_running_counts():
    result = running_counts([1, 1, 0, 0, 1], ["yes", "No", "yes", "no", "yes"])
    expected = [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 1], [2, 1, 1, 1]]
    assert result.to_numpy().tolist() == expected
    with pytest.raises(InputError, match="Column 'effect' holds 1 and 2"):
        running_counts([True, False], [1, 2])
    with pytest.raises(InputError, match="one value for every trial"):
        running_counts([1, 0], [1])
