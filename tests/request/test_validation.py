"""The options of a validation."""

import polars as pl
import pytest
from loan_books import BOOK, JUDGED, json_for, validating
from panel_support import shown

from modelacc_gui.analyses.decision.score_bands import SCORE_BANDS
from modelacc_gui.errors import InputError
from modelacc_gui.review.state.settings import ViewSettings


def test_points_are_no_second_model():
    review = validating(BOOK.drop("rival").rename({"points": "score"}), score=[])
    assert (list(review.data.names), review.data.roles.points) == (["pd"], "score")


@pytest.mark.parametrize("sign", [1, -1], ids=["falling", "rising"])
def test_a_threshold_in_points_flags_those_points_and_riskier_ones(sign):
    frame = BOOK.with_columns(points=pl.col("points") * sign)
    model = json_for(validating(frame, threshold=sign * 540))["models"][0]
    assert model["tp"] + model["fp"] == (JUDGED["points"] <= 540).sum()
    assert model["points"] == {"column": "points", "threshold": sign * 540}


@pytest.mark.parametrize(("model", "is_told"), [("pd", False), ("rival", True)])
def test_a_model_without_points_says_that_it_cannot_use_their_edges(model, is_told):
    review = validating(band_edge=["520", "560"]).changed(ViewSettings.model.to(model))
    assert ("edges are in points" in shown(SCORE_BANDS, review).footnote) == is_told


def test_a_rival_is_cut_at_the_probability_that_the_points_stand_for():
    own, rival = json_for(validating(threshold=540))["models"]
    assert rival["threshold"] == own["threshold"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bands": 4, "band_edge": [0.1]}, "only one"),
        ({"band_column": "grades"}, "grades"),
        ({"reference_part": "holdout"}, "holdout"),
        ({"reference_part": "development", "split": ""}, "no split"),
        ({"reference_part": "development", "reference_period": "2025-01"}, "not both"),
        ({"require_each": "period"}, "no requirement"),
        ({"require_each": "segment", "require": ["gini>0"]}, "no segments"),
        ({"favourable": "flagged"}, "column of groups"),
        ({"unit": "points", "points": ""}, "points"),
        ({"season": 7}, "forecasts of numbers"),
        ({"require": ["recal>0.5"]}, "mean 'recall'"),
        ({"require": ["coverage_90>0.85"]}, "has no 'coverage_90'"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        validating(**options)
