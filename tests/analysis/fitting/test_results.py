import pandas as pd

import analysis

# ΔP is 1/8, 2/8 and so on, and each rating is exactly 100 times that.
RATINGS = pd.DataFrame(
    [(k, 8 - k, 0, 8, 12.5 * k) for k in range(1, 7)],
    columns=["e1_c1", "e0_c1", "e1_c0", "e0_c0", "rating"],
)


def test_a_fit_shows_its_main_scores_and_its_caution():
    fit = analysis.fit_ratings(RATINGS, ["delta_p"])
    assert repr(fit).splitlines()[2].split() == ["delta_p", "1.00", "1.000", "1.000", "0.000"]
    for shown in repr(fit), fit._repr_html_():
        assert "delta_p" in shown
        assert "Caution: only 6 different tables" in shown


def test_many_studies_stay_short_and_their_names_stay_text():
    studies = pd.concat(RATINGS.assign(study=f"<b>{number}") for number in range(12))
    fit = analysis.fit_ratings(studies, ["delta_p"])
    assert len(repr(fit).splitlines()) < 30
    assert repr(fit).endswith("7 more in .scores")
    assert "&lt;b&gt;0" in fit._repr_html_()
    assert "<b>" not in fit._repr_html_()
