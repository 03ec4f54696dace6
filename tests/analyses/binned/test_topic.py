"""The bound on the AUC of scores that were put in bins."""

import polars as pl
from panel_support import binary, regression
from pytest import approx
from table_support import mentions

from modelacc_gui.analyses.binned.topic import BINNED_SCORES
from modelacc_gui.data.conventions import far_end_of
from modelacc_gui.review.questions.asking import Asker


def in_bins(far_ends=(0.9, 0.4, 0.9, 0.4)):
    columns = {
        "y": [1, 0, 0, 1],
        "n": [6, 12, 3, 2],
        "fair": [0.5, 0.1, 0.5, 0.1],
        far_end_of("fair"): far_ends,
        "good": [0.8, 0.2, 0.3, 0.6],
    }
    return binary(pl.DataFrame(columns), models=("good", "fair"), roles={"count": "n"})


def test_the_bound_is_half_the_pairs_that_share_a_bin():
    assert BINNED_SCORES.model_json(Asker(), in_bins(), "fair") == {
        "auc_error_bound": approx((6 * 3 + 2 * 12) / 2 / (8 * 15))
    }


def test_a_bin_of_one_score_adds_nothing():
    assert BINNED_SCORES.model_json(Asker(), in_bins((0.5, 0.4, 0.5, 0.4)), "fair") == {
        "auc_error_bound": approx(0.1)
    }


def test_only_the_binned_model_is_warned_of():
    (caution,) = BINNED_SCORES.cautions(Asker(), in_bins())
    assert mentions(caution, "'fair'", 0.175)


def test_a_regression_has_no_bound():
    assert BINNED_SCORES.model_json(Asker(), regression(), "far") == {}
