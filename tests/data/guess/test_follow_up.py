import numpy as np
import pytest
from cohorts import cohort
from guessing import guess

from modelacc_gui.data.roles import Output
from modelacc_gui.errors import InputError

ROWS = cohort(400)
TIME = ROWS.durations.round(3)
EVENT = ROWS.endings
RISK = ROWS.risk.round(4)
OTHER = cohort(400, seed=1, competing=0.08)
START = np.datetime64("2015-01-01") + np.random.default_rng(1).integers(0, 900, 400)
END = START + (TIME * 365).astype(int)
PLAIN = {"time": TIME, "event": EVENT}


def settled(columns, **given):
    found = guess(columns, **given)
    assert found.doubt is None
    return found.roles


def doubt_of(columns, **given):
    return guess(columns, **given).doubt.cause


@pytest.mark.parametrize(
    ("duration", "truth", "codes"),
    [
        ("time", "event", ("0", "1")),
        ("futime", "status", ("1", "2")),
        ("years", "died", ("no", "yes")),
        ("os_months", "os_status", ("living", "deceased")),
        ("months_on_book", "status", ("current", "default")),
        ("duration", "censored", ("1", "0")),
        ("AVAL", "CNSR", ("1", "0")),
        ("hours_to_failure", "failed", ("0", "1")),
    ],
)
def test_an_event_is_found_beside_its_duration(duration, truth, codes):
    roles = settled({"risk": RISK, truth: np.array(codes)[EVENT], duration: TIME})
    assert (roles.task, roles.duration, roles.truth) == ("survival", duration, truth)
    assert (roles.positive, roles.output_columns) == (codes[1], ["risk"])


def test_two_dates_give_the_duration():
    roles = settled({"last_seen": END, "enrolled": START, "died": EVENT, "risk": RISK})
    assert (roles.start, roles.end) == ("enrolled", "last_seen")
    assert not roles.time


def test_a_named_duration_takes_any_truth_as_the_event():
    columns = {"tenure": TIME, "Churn": np.where(EVENT, "Yes", "No"), "churn_probability": RISK}
    assert settled(columns).task != "survival"
    assert settled(columns, duration="tenure").positive == "Yes"


def test_an_event_goes_with_the_duration_that_shares_its_word():
    columns = {"os_time": OTHER.durations, "pfs_time": TIME, "pfs_status": EVENT, "risk": RISK}
    assert settled(columns).duration == "pfs_time"


def test_two_outcomes_are_asked_about():
    columns = {"os_time": TIME + 1, "os_event": EVENT, "pfs_time": TIME, "pfs_event": EVENT}
    assert "'os_event' or 'pfs_event'" in doubt_of(columns | {"risk": RISK})


@pytest.mark.parametrize(
    ("name", "values", "is_a_risk"),
    [
        ("risk_5y", RISK, True),
        ("lp", np.log(RISK), True),
        ("prediction", RISK, True),
        ("p_death", RISK, True),
        ("risk", 1 - RISK, True),
        ("surv_prob", 1 - RISK, False),
        (".pred_time", 5 / RISK, False),
    ],
)
def test_an_outputs_name_gives_its_direction(name, values, is_a_risk):
    (model,) = settled(PLAIN | {name: values}).models
    assert (model.score, model.prediction) == ((name, None) if is_a_risk else (None, name))


@pytest.mark.parametrize(
    ("name", "values"),
    [("prediction", 5 / RISK), ("lp", -np.log(RISK)), ("surv_prob", RISK)],
)
def test_an_output_that_runs_against_its_name_is_asked_about(name, values):
    assert f"'{name}' could be a risk or higher for" in doubt_of(PLAIN | {name: values})


def test_a_direction_that_was_given_is_kept():
    found = guess(PLAIN | {"lp": -np.log(RISK)}, [Output("score", "lp")])
    assert (found.doubt, found.roles.models[0].score) == (None, "lp")


def test_the_limits_of_a_risk_are_no_models():
    columns = PLAIN | {"risk": RISK, "risk_lower": RISK / 2, "age": (60 + ROWS.noisy).round()}
    assert settled(columns).output_columns == ["risk"]


@pytest.mark.parametrize(("codes", "rivals"), [(EVENT, "'1' or '0'"), (1 - EVENT, "'0' or '1'")])
def test_a_cens_column_is_asked_about_with_the_foreseen_code_first(codes, rivals):
    assert f"could be {rivals}" in doubt_of({"time": TIME, "cens": codes, "risk": RISK})


def test_competing_events_are_asked_about():
    columns = {"time": OTHER.durations, "status": OTHER.endings, "risk": OTHER.risk}
    assert "could be '1' or '2'" in doubt_of(columns)


@pytest.mark.parametrize(
    "others",
    [
        {"duration": TIME},
        {"duration": TIME, "status": OTHER.endings % 2},
        {"time": TIME, "status": np.where(OTHER.endings, "paid", "open")},
    ],
)
def test_beside_a_named_truth_a_duration_is_a_feature(others):
    roles = settled({"y_true": EVENT, "score": RISK} | others)
    assert (roles.truth, bool(roles.duration)) == ("y_true", False)


def test_a_time_that_is_often_negative_is_no_duration():
    assert not guess({"time": TIME - 2, "event": EVENT, "risk": RISK}).roles.duration


def test_the_binary_task_can_be_insisted_on():
    assert not settled(PLAIN | {"risk": RISK}, task="binary", truth="event").duration


def test_a_duration_is_refused_for_another_task():
    with pytest.raises(InputError, match="has no follow-up"):
        guess(PLAIN | {"risk": RISK}, task="binary", duration="time")


def test_predicted_labels_beside_censoring_are_asked_about():
    columns = PLAIN | {"y_pred": (RISK > 0.4).astype(int)}
    assert "looks like censored data" in doubt_of(columns, truth="event")


def test_the_task_without_a_duration_asks_for_one():
    assert "the time until it" in doubt_of({"event": EVENT, "risk": RISK}, task="survival")


def test_the_task_without_an_output_asks_for_one():
    assert "clearly a model's risk" in doubt_of(PLAIN, task="survival")
