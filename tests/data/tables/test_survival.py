import numpy as np
import pytest
from cohorts import cohort, evaluated
from pytest import approx

from modelacc_gui.errors import InputError

ROWS = cohort()
AUC = 0.7285020282
BRIER = 0.1995373363


@pytest.mark.parametrize(
    ("name", "values", "steps", "brier"),
    [
        ("survival", 1 - ROWS.risk, ["complement"], BRIER),
        ("survival_pct", 100 - 100 * ROWS.risk, ["percent", "complement"], BRIER),
        ("left", 5 / ROWS.risk, ["negate"], None),
        ("predicted_years", 1 - ROWS.risk, ["negate"], None),
    ],
)
def test_a_prediction_runs_against_the_risk(name, values, steps, brier):
    result = evaluated(ROWS.columns(**{name: values}), score=(), prediction=name)
    (model,) = result["models"]
    assert (model["roc_auc"], model["steps"], model["brier"]) == (approx(AUC), steps, approx(brier))
    said = "a predicted time" if brier is None else "a chance of staying event-free"
    assert any(said in each for each in result["warnings"])


def test_rows_that_are_left_out_take_their_durations_along():
    columns = {name: np.append(values[:3], values) for name, values in ROWS.columns().items()}
    columns["time"][0] = np.nan
    columns["risk"][1] = np.nan
    columns["event"][2] = 9
    result = evaluated(columns, ignore_label=9)
    assert (result["rows"]["used"], result["models"][0]["roc_auc"]) == (300, approx(AUC))


def test_a_code_in_another_case_does_not_compete():
    words = np.array(["alive", "dead"])[ROWS.endings]
    words[200:] = np.char.upper(words[200:])
    result = evaluated(ROWS.columns(event=words), positive=None)
    assert (result["coding"]["competing"], result["models"][0]["roc_auc"]) == ([], approx(AUC))


def test_competing_events_give_aalen_johansens_risk():
    """The value is scikit-survival's."""
    result = evaluated(cohort(competing=0.05).columns())
    assert (result["coding"]["competing"], result["observed_risk"]) == (["2"], approx(0.3290693186))


@pytest.mark.parametrize(("shift", "is_told"), [(0, False), (1, True)])
def test_only_an_unusual_coding_is_warned_of(shift, is_told):
    warnings = evaluated(ROWS.columns(event=ROWS.endings + shift), positive=None)["warnings"]
    assert any("is the event" in each for each in warnings) == is_told


@pytest.mark.parametrize(
    ("durations", "message"),
    [
        (np.where(ROWS.endings, ROWS.durations, np.nan), "empty wherever there is no event"),
        (np.full(300, 7.0), "for the same time"),
    ],
)
def test_durations_that_say_nothing_of_censoring_are_refused(durations, message):
    with pytest.raises(InputError, match=message):
        evaluated(ROWS.columns(time=durations))
