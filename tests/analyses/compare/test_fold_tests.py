"""Models fold by fold, against Nadeau and Bengio's formula."""

import numpy as np
import polars as pl
import pytest
from panel_support import corrected_p, fold_errors, in_folds, prices, regression
from pytest import approx
from table_support import same

from modelacc_gui.analyses.compare.fold_tests import FoldValues, fold_values
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker


def folded(frame, **roles):
    return fold_values(Asker(), regression(frame, roles={"fold": "fold", **roles}), "mse")


def test_the_test_is_corrected_for_shared_training_rows():
    gaps = fold_errors(in_folds(), "near") - fold_errors(in_folds(), "far")
    test = folded(in_folds()).test("far", "near")
    assert same([test.difference.value, test.p.value], [gaps.mean(), corrected_p(gaps, 0.25)])


@pytest.mark.parametrize(("cases", "share"), [(120, 1 / 6), (60, 1 / 3), (40, 0.5), (20, 1 / 6)])
def test_ids_that_come_again_show_each_folds_true_share(cases, share):
    frame = in_folds(prices(120), 6).with_columns(id=np.arange(120) % cases)
    assert folded(frame, id="id").test_share == approx(share)


def test_rows_with_no_fold_are_no_fold():
    assert len(folded(in_folds().with_columns(pl.col("fold").replace("f2", ""))).folds) == 3


@pytest.mark.parametrize(
    ("values", "is_tested"), [([1, np.nan, np.nan], False), ([1, np.nan, 4], True)]
)
def test_a_test_needs_two_folds_with_a_figure(values, is_tested):
    found = FoldValues((), {"a": np.zeros(3), "b": np.array(values)}, 1 / 3)
    assert (found.test("a", "b").p.value is not None) == is_tested


def test_one_fold_is_refused():
    with pytest.raises(Unavailable, match="single fold"):
        folded(in_folds(folds=1))
