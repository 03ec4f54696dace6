"""Columns whose names or values resemble a role that they do not have."""

import numpy as np
import pytest
from guessing import COIN, GOOD, NEAR, ROW, SAID, SIZE, V, Y, guess, read

from modelacc_gui.data.conventions import says_truth


@pytest.mark.parametrize(
    ("name", "expected"),
    [("hours_gt_40", False), ("P(age|True)", False), ("gt_1", True), ("mask_gt", True)],
)
def test_greater_than_and_given_are_no_truth(name, expected):
    assert says_truth(name) is expected


def test_quantiles_within_a_name_and_their_width_are_one_model():
    columns = {
        "actual": V,
        "pred_0.1_price": NEAR - 6,
        "pred_0.5_price": NEAR,
        "pred_0.9_price": NEAR + 6,
        "pred_interval_width": NEAR[::-1],
    }
    [model] = guess(columns).roles.models
    assert model.prediction == "pred_0.5_price"
    assert model.quantiles[0] == (0.1, "pred_0.1_price")


def test_rivals_that_differ_in_a_rate_are_no_quantiles():
    columns = {"actual": V, "lr_0.01_pred": NEAR, "lr_0.1_pred": NEAR + 1}
    assert read(columns) == ("actual", [["lr_0.01_pred"], ["lr_0.1_pred"]])


@pytest.mark.parametrize(("ids", "group"), [(3 * (ROW % 100), ""), (3 * (ROW // 2), "id")])
def test_ids_with_gaps_that_start_again_are_no_group(ids, group):
    assert (guess({"id": ids, "label": Y, "score": GOOD}).roles.group or "") == group


def test_the_question_for_a_truth_names_the_neighbours_of_the_prediction():
    features = {f"feature {n}": np.roll(V, n) for n in range(1, 12)}
    said = np.array(["ham", "spam"])[SAID]
    doubt = guess(features | {"junk": COIN[:SIZE], "predicted_label": said}).doubt
    assert "'junk'" in doubt.cause
