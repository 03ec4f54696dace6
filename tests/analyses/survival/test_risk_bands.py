import numpy as np
import pytest
from cohorts import HORIZON, cohort, evaluated, reviewed
from panel_support import column_of, labelled, rows_of, shown
from pytest import approx
from statsmodels.duration.survfunc import SurvfuncRight

from modelacc_gui.analyses.survival.risk_bands import BAND_RISKS, KAPLAN_MEIER
from modelacc_gui.views.formatting import whole_percent

ROWS = cohort()
THIRDS = np.split(np.argsort(-ROWS.risk), 3)


def kaplan_meier(rows, time):
    curve = SurvfuncRight(ROWS.durations[rows], ROWS.endings[rows])
    return 1 - np.append(1, curve.surv_prob)[curve.surv_times.searchsorted(time, "right")]


def bands(columns, **options):
    return evaluated(columns, **options)["models"][0]["risk_bands"]


@pytest.mark.parametrize(("place", "name"), [(0, "High"), (1, "Middle"), (2, "Low")])
def test_each_curve_is_kaplan_meiers_of_its_third(place, name):
    line = labelled(shown(KAPLAN_MEIER, reviewed(ROWS.columns())).plots[0], name)
    times = np.array([0.001, 0.7, 3.3, 8.1])
    assert np.interp(times, line.x, line.y) == approx(kaplan_meier(THIRDS[place], times))


def test_the_numbers_at_risk_stand_under_round_times():
    (grid,) = shown(KAPLAN_MEIER, reviewed(ROWS.columns())).grids
    assert grid.columns[1:] == ("0", "2", "4", "6", "8", "10")
    assert column_of(grid, "4") == [(ROWS.durations[rows] >= 4).sum() for rows in THIRDS]


def test_each_third_has_its_observed_beside_its_predicted_risk():
    (grid,) = shown(BAND_RISKS, reviewed(ROWS.columns())).grids
    assert column_of(grid, "Predicted") == approx([ROWS.risk[rows].mean() for rows in THIRDS])
    expected = [kaplan_meier(rows, HORIZON) for rows in THIRDS]
    assert column_of(grid, "Observed by time 5") == approx(expected)


def test_the_answer_sets_the_riskiest_against_the_safest():
    panel = shown(KAPLAN_MEIER, reviewed(ROWS.columns()))
    high, _, low = (whole_percent(kaplan_meier(rows, HORIZON)) for rows in THIRDS)
    assert panel.answer.startswith(f"By time 5, {high} of the rows")
    assert panel.answer.endswith(f"and {low} of the safest.")


def test_the_detail_gives_the_risk_of_all_rows_with_its_interval():
    low, high = evaluated(ROWS.columns())["observed_risk_interval"]
    assert (
        f"35.2% ({low:.1%} to {high:.1%})" in shown(KAPLAN_MEIER, reviewed(ROWS.columns())).detail
    )


def test_the_shortest_predicted_times_are_the_high_risk():
    left = 5 / ROWS.risk
    high, _, _ = bands(ROWS.columns(left=left), score=(), prediction="left")
    assert high["scores"] == approx([left.min(), left[THIRDS[0]].max()])
    assert (high["mean_risk"], high["observed_risk"]) == (None, approx(kaplan_meier(THIRDS[0], 5)))


def test_counts_move_the_edges_as_repeated_rows_do():
    times = np.where(ROWS.risk > 0.5, 4, 1)
    repeated = {name: np.repeat(values, times) for name, values in ROWS.columns().items()}
    found = bands(ROWS.columns(n=times), count="n")
    for own, expected in zip(found, bands(repeated), strict=True):
        assert (own["scores"], own["at_risk"]) == (expected["scores"], expected["at_risk"])


def test_tied_scores_stay_in_one_band():
    review = reviewed(ROWS.columns(risk=np.full(300, 0.3)))
    panel = shown(KAPLAN_MEIER, review)
    assert [row[:2] for row in rows_of(panel.grids[0])] == [["Middle risk", 300]]
    assert "the same risk" in panel.answer


def test_a_band_that_nobody_follows_to_the_horizon_has_no_risk():
    is_cut = (ROWS.risk <= ROWS.risk[THIRDS[2]].max()) & (ROWS.durations > 2)
    columns = ROWS.columns(time=np.where(is_cut, 2, ROWS.durations), event=ROWS.endings * ~is_cut)
    assert bands(columns)[2]["observed_risk"] is None
    assert "not every band" in shown(KAPLAN_MEIER, reviewed(columns)).answer
