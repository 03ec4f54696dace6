"""Columns that belong to another model: its limits, its quantiles and its points."""

import numpy as np
import pytest
from guessing import FAIR, GOOD, NEAR, ROUGH, ROW, SAID, K, V, Y, columns_of, guess

from modelacc_gui.data.guess.points import with_points
from modelacc_gui.data.guess.quantiles import quantile_columns, with_quantiles
from modelacc_gui.data.roles import ModelColumns, Output, Roles

LOW = NEAR - 9
HIGH = NEAR + 9
POINTS = 600 - 50 * np.log(GOOD / (1 - GOOD))


def levels(columns):
    free = columns_of({"y": V, **columns})
    found = quantile_columns(free, free.pop("y"))
    return {
        base: sorted(own, key=lambda level: list(columns).index(own[level]))
        for base, own in found.items()
    }


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"lower": LOW, "upper": HIGH}, {"": [0.025, 0.975]}),
        ({"yhat_lower": LOW, "yhat_upper": HIGH}, {"yhat": [0.1, 0.9]}),
        ({"zhat_lower": LOW, "zhat_upper": HIGH}, {"zhat": [0.025, 0.975]}),
        ({"m-lo-90": LOW, "m-hi-90": HIGH}, {"m": [0.05, 0.95]}),
        ({"99.999% Low": LOW, "99.999% High": HIGH}, {"": [0.000005, 0.999995]}),
        ({"q2.5": LOW, "median": NEAR, "q97.5": HIGH}, {"": [0.025, 0.5, 0.975]}),
        ({"m_0.1": LOW, "m_q0.9": HIGH}, {"m": [0.1, 0.9]}),
        ({"q0.1234567": LOW, "q99": HIGH}, {"": [0.123457, 0.99]}),
        ({"q0": LOW - 9, "q10": LOW, "q90": HIGH}, {"": [0.1, 0.9]}),
        ({"q10": LOW}, {}),
        ({"q10": HIGH, "q90": LOW}, {}),
        ({"q10": LOW, "q90": LOW}, {}),
        ({"q10": LOW, "q50": LOW - 9, "q90": HIGH}, {"": [0.1, 0.5, 0.9]}),
        ({"q10": LOW, "q50": HIGH + 9, "q90": NEAR}, {"": [0.1, 0.5, 0.9]}),
        ({"q10": NEAR, "q50": HIGH, "q90": LOW}, {}),
        ({"q10": LOW, "q50": NEAR}, {}),
        ({"q10": LOW, "q40": NEAR}, {}),
        ({"q50": NEAR, "q90": HIGH}, {}),
        ({"q60": NEAR, "q90": HIGH}, {}),
        ({"q10": V + 15, "q90": V + 40}, {"": [0.1, 0.9]}),
        ({"q10": V + 25, "q90": V + 40}, {}),
        ({"q10": LOW, "q90": ["high"] * 400}, {}),
        ({"m": NEAR, "m_q10": HIGH, "m_q90": LOW}, {"m": [0.1, 0.9]}),
        ({"m": NEAR, "m_q10": HIGH, "m_q20": HIGH, "m_q90": LOW}, {"m": [0.1, 0.2, 0.9]}),
        ({"m": NEAR, "m_q10": LOW}, {}),
    ],
)
def test_the_levels_of_limits(columns, expected):
    assert levels(columns) == expected


@pytest.mark.parametrize(
    ("models", "base", "has_median", "owners"),
    [
        ("a b", "b", False, ["b"]),
        ("a", "", False, ["a"]),
        ("a", "ci", True, ["a"]),
        ("a b", "", True, []),
        ("a", "b", False, []),
        ("a", "b", True, ["b"]),
        ("", "", True, ["middle"]),
        ("", "", False, []),
    ],
)
def test_whose_limits_they_are(models, base, has_median, owners):
    own = {0.9: "high", 0.1: "low"} | ({0.5: "middle"} if has_median else {})
    found = with_quantiles([ModelColumns(name, name) for name in models.split()], {base: own})
    assert [model.name for model in found if model.quantiles] == owners


@pytest.mark.parametrize(
    ("model", "low", "high", "level"),
    [("yhat", "yhat_lower", "yhat_upper", 80), ("pred", "lower", "upper", 95)],
)
def test_an_unstated_level_is_told(model, low, high, level):
    (note,) = guess({"y": V, model: NEAR, low: LOW, high: HIGH}).notes
    assert note.cause.startswith(f"'{low}', '{high}' were taken as a {level}% interval.")


@pytest.mark.parametrize(("low", "high"), [("lower_90", "upper_90"), ("q5", "q95")])
def test_a_stated_level_needs_no_note(low, high):
    assert guess({"y": V, "pred": NEAR, low: LOW, high: HIGH}).notes == ()


def test_a_median_is_the_prediction_of_its_quantiles():
    roles = guess({"cost": V, "q10": LOW, "q50": NEAR, "q90": HIGH}, truth="cost").roles
    assert roles.output_columns == ["q50", "q10", "q90"]


def test_a_named_model_takes_only_its_own_limits():
    columns = {
        "y": V,
        "a": NEAR,
        "a_lo": LOW,
        "a_hi": HIGH,
        "b_q10": LOW,
        "b_q50": V,
        "b_q90": HIGH,
    }
    assert guess(columns, [Output("prediction", "a")]).roles.output_columns == ["a", "a_lo", "a_hi"]


@pytest.mark.parametrize(("base", "outputs"), [("LSTM", ["LSTM"]), ("pred", ["LSTM", "pred-loc"])])
def test_a_distributions_parameters_are_no_models(base, outputs):
    assert guess({"y": V, "LSTM": NEAR, f"{base}-loc": ROUGH}).roles.output_columns == outputs


def pointed(columns, models=("prob",), is_named=False, **given):
    roles = Roles(
        truth="y",
        models=tuple(ModelColumns(name, score=name) for name in models),
        **{"task": "binary", **given},
    )
    return with_points(roles, columns_of({"y": Y, "prob": GOOD, **columns}), is_named)


def stretched(values, span):
    return (values - values.min()) / np.ptp(values) * span


@pytest.mark.parametrize(
    ("columns", "points"),
    [
        ({"points": POINTS}, ("points",)),
        ({"points": -POINTS, "pts": POINTS}, ("points", "pts")),
        ({"size": POINTS}, ()),
        ({"points": 900 * FAIR}, ()),
        ({"points": stretched(GOOD, 50)}, ("points",)),
        ({"points": stretched(GOOD, 49.5)}, ()),
        ({"points": 9 * (ROW // 20), "prob": ROW / 400}, ("points",)),
        ({"points": 9 * (ROW // 22), "prob": ROW / 400}, ()),
        ({"points": ROW, "prob": ROW // 22 / 20}, ()),
        ({"points": POINTS, "prob": 9 * GOOD}, ()),
    ],
)
def test_which_columns_are_a_probabilitys_points(columns, points):
    assert pointed(columns).columns_of("points") == points


@pytest.mark.parametrize(
    "given",
    [
        {"points": ""},
        {"model_column": "y"},
        {"task": "multiclass"},
        {"task": None},
        {"id": "points"},
    ],
)
def test_points_are_only_guessed_for_yes_or_no(given):
    assert not pointed({"points": POINTS}, **given).points


@pytest.mark.parametrize(("is_named", "models"), [(False, ["prob"]), (True, ["prob", "card"])])
def test_points_are_no_model_unless_they_were_named_as_one(is_named, models):
    assert pointed({"card": POINTS}, ("prob", "card"), is_named).output_columns == models


def test_points_leave_a_key_of_several_columns_whole():
    columns = {"points": POINTS, "shop": K, "item": SAID}
    roles = pointed(columns, series="shop", more_columns=(("series", "item"),))
    assert roles.columns_of("series") == ("shop", "item")


def test_a_score_beside_its_probability_becomes_points():
    roles = guess({"y": Y, "prob_a": GOOD, "score_b": POINTS}).roles
    assert (roles.points, roles.output_columns) == ("score_b", ["prob_a"])
