"""When a status beside a time is read as censored data, and which columns then take which role."""

import datetime

import numpy as np
import pytest
from guessing import COIN, GOOD, NEAR, ROW, SAID, SIZE, SMALL, K, V, Y, guess, told
from scipy.special import expit

from modelacc_gui.data.roles import ModelColumns, Output
from modelacc_gui.errors import InputError

RANDOM = np.random.default_rng(8)
HAZARD = RANDOM.normal(size=SIZE)
DAYS = (100 * RANDOM.exponential(np.exp(-HAZARD))).round(1) + 1
EVENT = (RANDOM.random(SIZE) < 0.6).astype(int)
RISK = expit(HAZARD).round(4)
FIRST = [datetime.date(2020, 1, 1) + datetime.timedelta(int(n)) for n in ROW]
LAST = [day + datetime.timedelta(int(days)) for day, days in zip(FIRST, DAYS, strict=True)]
COHORT = {"time": DAYS, "event": EVENT, "risk": RISK}
DATED = {"start_date": FIRST, "end_date": LAST, "event": EVENT, "risk": RISK}


def settled(columns, outputs=(), **given):
    found = guess(columns, outputs, **given)
    assert found.doubt is None
    return found.roles


def is_censored(columns, **given):
    return guess(columns, **given).roles.task == "survival"


def test_a_cohort_needs_no_flags():
    roles = settled(COHORT)
    assert (roles.task, roles.truth, roles.duration, roles.positive, roles.models) == (
        "survival",
        "event",
        "time",
        "1",
        (ModelColumns("risk", score="risk"),),
    )


@pytest.mark.parametrize(
    ("given", "notes"), [({}, 1), ({"task": "survival"}, 0), ({"duration": "time"}, 0)]
)
def test_an_unasked_reading_is_told(given, notes):
    causes = [note.cause for note in guess(COHORT, **given).notes]
    assert [cause.startswith("'time' beside 'event' was read") for cause in causes] == [
        True
    ] * notes


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("time", EVENT + 1, False),
        ("time", np.ones(SIZE), False),
        ("time", K + 1, True),
        ("time", RISK, True),
        ("survival", RISK, False),
        ("survival", DAYS, True),
        ("time", np.where(ROW < 20, -1, DAYS), True),
        ("time", np.where(ROW < 21, -1, DAYS), False),
        ("time", np.where(ROW < 99, 0, DAYS), True),
        ("time", np.array(["am", "pm", "noon"])[K], False),
        ("time", [datetime.timedelta(days) for days in DAYS], True),
        ("predicted_time", DAYS, False),
    ],
)
def test_what_could_be_a_duration(name, values, expected):
    assert is_censored({name: values, "event": EVENT, "risk": RISK}) is expected


@pytest.mark.parametrize(
    ("name", "codes", "expected"),
    [
        ("event", "1", False),
        ("event", "0 1 2 3 4 5", True),
        ("event", "0 1 2 3 4 5 6", False),
        ("event", "0 6", True),
        ("event", "0 7", False),
        ("status", "no yes", True),
        ("status", "alive dead", True),
        ("status", "active paid", False),
        ("status", "other dead", False),
        ("event", "other dead", True),
        ("event", "click view", False),
    ],
)
def test_what_could_code_an_event(name, codes, expected):
    columns = {"time": DAYS, name: np.resize(codes.split(), SIZE), "risk": RISK}
    assert is_censored(columns) is expected


@pytest.mark.parametrize(
    ("name", "days", "expected"),
    [
        ("failed", DAYS, True),
        ("failed", np.where(EVENT, DAYS, K), True),
        ("failed", np.where(EVENT, DAYS, COIN), False),
        ("failed", np.where(EVENT, DAYS, 0), False),
        ("failed", -DAYS, False),
        ("lapsed", DAYS, False),
    ],
)
def test_a_time_to_something_pairs_with_it(name, days, expected):
    columns = {"time_to_pay": -DAYS, "time_to_failure": days, name: EVENT, "risk": RISK}
    assert is_censored(columns) is expected


@pytest.mark.parametrize(
    "given",
    [{}, {"start": "start_date"}, {"end": "end_date"}, {"start": "start_date", "end": "end_date"}],
)
def test_two_dates_give_the_duration(given):
    roles = settled(DATED, **given)
    assert (roles.start, roles.end) == ("start_date", "end_date")


@pytest.mark.parametrize("given", [{"start": "start_date"}, {"end": "end_date"}, {"duration": ""}])
def test_a_named_date_goes_before_a_guessed_duration(given):
    roles = settled(DATED | {"time": DAYS}, **given)
    assert (roles.duration or None, roles.start, roles.end) == (None, "start_date", "end_date")


@pytest.mark.parametrize(
    ("columns", "given"),
    [
        (DATED, {"start": ""}),
        ({"start_of_follow_up": FIRST, "event": EVENT, "risk": RISK}, {}),
        ({"start": SMALL, "end": V, "event": EVENT, "risk": RISK}, {}),
        ({"time": DAYS, "size": V, "risk": RISK}, {}),
    ],
)
def test_no_timing_or_no_event_is_asked_for(columns, given):
    found = guess(columns, task="survival", **given)
    assert found.doubt.cause.startswith("No two columns are clearly an event")


def test_rival_timings_each_have_their_flags():
    found = guess(DATED | {"last_seen": LAST})
    assert told(found.doubt).endswith(
        "Use --start start_date --end end_date, or --start start_date --end last_seen."
    )


def test_each_duration_goes_with_the_event_of_its_name():
    columns = {"os_time": DAYS, "pfs_time": V, "pfs_status": COIN, "os_status": EVENT, "risk": RISK}
    pairs = {(each.roles.truth, each.roles.duration) for each in guess(columns).choices}
    assert pairs == {("os_status", "os_time"), ("pfs_status", "pfs_time")}


@pytest.mark.parametrize(
    ("more", "given", "truth"),
    [
        ({"y": EVENT, "smoker": COIN}, {}, "y"),
        ({"y": COIN, "event": EVENT}, {}, "event"),
        ({"back": EVENT, "ward": np.array(list("abc"))[K]}, {}, "back"),
        ({"back": np.resize(list("abcdef"), SIZE), "size": ROW % 7}, {}, "back"),
        ({"back": EVENT, "event": COIN}, {"truth": "back"}, "back"),
    ],
)
def test_the_event_beside_a_named_duration(more, given, truth):
    assert guess({"t": DAYS, "risk": RISK, **more}, duration="t", **given).roles.truth == truth


@pytest.mark.parametrize(
    ("truth", "expected"), [("event", True), ("back", False), ("status", False)]
)
def test_a_named_truth_is_censored_only_if_it_is_an_event(truth, expected):
    assert is_censored(COHORT | {"back": COIN, "status": 9 * COIN}, truth=truth) is expected


@pytest.mark.parametrize(
    "given", [{"duration": "time"}, {"start": "time"}, {"end": "time"}, {"censored": ("0",)}]
)
def test_another_task_has_no_follow_up(given):
    with pytest.raises(InputError, match="binary has no follow-up"):
        guess(COHORT, task="binary", **given)


def test_named_censoring_asks_for_follow_up():
    assert settled({"time": DAYS, "back": EVENT, "risk": RISK}, censored=("1",)).positive == "0"


@pytest.mark.parametrize(
    ("codes", "given", "events"),
    [
        (EVENT, {}, ["0", "1"]),
        (K, {"censored": ("0",)}, ["1", "2"]),
        (ROW % 6, {"censored": ("0",)}, ["1", "2", "3", "4", "5"]),
        (ROW % 7, {"censored": ("0",), "truth": "cens"}, []),
        (K + 1, {"positive": "1"}, []),
        (K + 1, {}, []),
    ],
)
def test_an_unclear_coding_is_asked_about(codes, given, events):
    found = guess({"time": DAYS, "cens": codes, "risk": RISK}, **given)
    assert found.doubt is not None
    assert sorted(each.roles.positive for each in found.choices) == events


def test_an_ignored_code_is_no_event():
    assert settled(COHORT | {"event": K}, ignored=("1",)).positive == "2"


@pytest.mark.parametrize(
    ("name", "values", "field"),
    [
        ("lp", HAZARD, "score"),
        ("lp", K, None),
        ("mortality", RISK, "score"),
        ("mortality", V, None),
        ("ratio", RISK, None),
        ("surv", 1 - RISK, "prediction"),
        ("pred_days", 100 * np.exp(-HAZARD), "prediction"),
        ("pred_days", HAZARD, "score"),
        ("pred_days", np.maximum(0, 1 - HAZARD), "prediction"),
        ("pred_days_to_death", 100 * np.exp(-HAZARD), "prediction"),
        ("pred_death_days", 100 * RISK, "score"),
        ("pred_level", np.digitize(HAZARD, [-1, 1]), "score"),
        ("pred_level", EVENT, None),
        ("pred_level", np.ones(SIZE), None),
        ("pred_level", np.array(list("abc"))[K], None),
        ("lp_upper", HAZARD, None),
    ],
)
def test_which_columns_are_outputs_and_which_way_they_run(name, values, field):
    models = settled(COHORT | {"size": V, name: values}).models[1:]
    assert models == ((ModelColumns(name, **{field: name}),) if field else ())


def test_a_score_that_follows_the_event_is_an_output():
    columns = {"time": DAYS, "status": np.where(Y, "dead", "Alive"), "odd": GOOD, "size": V}
    assert guess(columns).roles.output_columns == ["odd"]


@pytest.mark.parametrize(("name", "values"), [("pred", 1 - RISK), ("surv", RISK)])
def test_an_output_that_runs_against_its_name_is_asked_about(name, values):
    gappy = np.where(ROW < 9, np.nan, values)
    found = guess(COHORT | {name: gappy})
    assert [each.roles.models for each in found.choices] == [
        (ModelColumns("risk", score="risk"), ModelColumns(name, score=name)),
        (ModelColumns("risk", score="risk"), ModelColumns(name, prediction=name)),
    ]


@pytest.mark.parametrize(("name", "values"), [("risk", 1 - RISK), ("pred", V), ("pred", -V)])
def test_a_risk_or_an_output_at_chance_is_not_asked_about(name, values):
    assert settled({"time": DAYS, "event": EVENT, name: values}).models[0].score == name


def test_named_outputs_run_as_they_were_named():
    outputs = [Output("prediction", "risk"), Output("score", "surv")]
    assert settled(COHORT | {"surv": 1 - RISK}, outputs).models == (
        ModelColumns("risk", prediction="risk"),
        ModelColumns("surv", score="surv"),
    )


def test_no_output_is_asked_for():
    found = guess({"time": DAYS, "event": EVENT}, task="survival")
    assert found.doubt.cause.startswith("No column is clearly a model's risk")


@pytest.mark.parametrize("outputs", [(), [Output("prediction", "pred")]])
@pytest.mark.parametrize("words", [(0, 1), ("no", "yes")])
def test_predicted_labels_cannot_be_judged_on_censored_data(outputs, words):
    words = np.array(words)
    found = guess({"time": DAYS, "event": words[Y], "pred": words[SAID]}, outputs)
    assert "looks like censored data" in found.doubt.cause


@pytest.mark.parametrize(
    ("columns", "outputs", "truth"),
    [
        ({"y": V, "pred": NEAR}, (), "y"),
        ({"late": Y, "late_prob": GOOD}, (), "late"),
        ({"y": COIN, "prob": GOOD, "risk": RISK}, [Output("score", "prob")], "y"),
    ],
)
def test_a_status_and_a_time_may_be_features(columns, outputs, truth):
    roles = settled({"time": DAYS, "status": EVENT, **columns}, outputs)
    assert (roles.truth, roles.duration) == (truth, None)
