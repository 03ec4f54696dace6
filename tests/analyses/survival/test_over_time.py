import numpy as np
import pytest
from cohorts import cohort, evaluated, reviewed
from panel_support import column_of, drawn, labelled, shown, with_settings
from pytest import approx

from modelacc_gui.analyses.survival.horizon import round_times
from modelacc_gui.analyses.survival.over_time import AUC_OVER_TIME
from modelacc_gui.errors import Unavailable
from modelacc_gui.views.marks import Band

ROWS = cohort()
COLUMNS = ROWS.columns(noisy=ROWS.noisy)
BOTH = ["risk", "noisy"]


@pytest.fixture(scope="module")
def panel():
    return shown(AUC_OVER_TIME, with_settings(reviewed(COLUMNS, score=BOTH), model="noisy"))


@pytest.mark.parametrize("time", [1, 8])
def test_each_point_is_the_auc_at_that_horizon(panel, time):
    for model in evaluated(COLUMNS, score=BOTH, horizon=time)["models"]:
        line = labelled(panel.plots[0], model["name"])
        assert line.y[line.x == time] == approx([model["roc_auc"]])
        assert column_of(panel.behind, model["name"])[time - 1] == approx(model["roc_auc"])


def test_the_band_is_the_interval_of_the_model_on_show(panel):
    (band,) = drawn(panel.plots[0], Band)
    expected = evaluated(COLUMNS, score="noisy", horizon=3)["models"][0]["intervals"]["roc_auc"]
    assert (band.x[2], band.low[2], band.high[2]) == approx((3, *expected))


def test_the_answer_gives_the_first_and_the_last(panel):
    first, *_, last = column_of(panel.behind, "noisy")
    assert panel.answer == (
        f"The AUC of 'noisy' is {first:.3f} by time 1, and {last:.3f} by time 11."
    )


def test_with_no_event_there_is_nothing_to_draw():
    with pytest.raises(Unavailable, match="At no time"):
        shown(AUC_OVER_TIME, reviewed(ROWS.columns(event=np.zeros(300, int))))


@pytest.mark.parametrize(
    ("end", "expected"),
    [(7, [1, 2, 3, 4, 5, 6]), (0.36, [0.1, 0.2, 0.3]), (2659, [500, 1000, 1500, 2000, 2500])],
)
def test_round_times_lie_below_the_end(end, expected):
    assert round_times(end).tolist() == expected
