import numpy as np
import polars as pl
import pytest
from pytest import approx

from modelacc_gui import evaluate_table

TRUTH = np.array([1, 0, 0, 1, 0, 0, 0])
PERCENTS = np.array([62.5, 7.5, 0.4, 7.4, 100, 20, 0])


def model_of(name, values=PERCENTS, **options):
    frame = pl.DataFrame({"y_true": TRUTH, name: values})
    return evaluate_table(frame, score=name, **options)["models"][0]


@pytest.mark.parametrize("name", ["risk_pct", "Risk (%)", "percent_risk"])
def test_a_percentage_is_a_probability(name):
    model = model_of(name)
    assert model["steps"] == ["percent"]
    assert model["brier"] == approx(np.mean((PERCENTS / 100 - TRUTH) ** 2))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("risk", PERCENTS),
        ("pct_change", PERCENTS),
        ("risk_pct", PERCENTS + 0.1),
        ("risk_pct", PERCENTS - 0.1),
        ("risk_pct", PERCENTS / 100),
    ],
)
def test_other_scores_are_not_divided(name, values):
    assert model_of(name, values)["steps"] == []


@pytest.mark.parametrize(("given", "flagged"), [(7.5, 4), (0.075, 4), (1, 5)])
def test_a_threshold_from_one_up_is_in_percent(given, flagged):
    model = model_of("risk_pct", threshold=given)
    assert model["tp"] + model["fp"] == flagged
