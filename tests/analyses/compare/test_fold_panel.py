import polars as pl
import pytest
from panel_support import (
    binary,
    corrected_p,
    fold_errors,
    in_folds,
    labelled,
    offered,
    prices,
    regression,
    rows_of,
    shown,
    words,
)
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.views.formatting import p_text


def panel_of(frame, **settings):
    return shown(FOLDS, regression(frame, roles={"fold": "fold"}, **settings))


def test_each_model_has_a_figure_in_each_fold():
    panel = panel_of(in_folds())
    errors = fold_errors(in_folds(), "near")
    line = labelled(panel.plots[0], "near")
    assert same([line.x, line.y], [range(4), errors])
    assert panel.grids[0].columns[3:] == ("f0", "f1", "f2", "f3")
    assert same(
        rows_of(panel.grids[0])[1][1:],
        [sk.mean_squared_error(prices()["y"], prices()["near"]), errors.mean(), *errors],
    )
    assert not panel.plots[0].x.flipped


@pytest.mark.parametrize(("shock", "outcome"), [(12, "no difference"), (0, "a difference")])
def test_the_answer_follows_the_corrected_test(shock, outcome):
    frame = in_folds(shock=shock)
    gaps = fold_errors(frame, "near") - fold_errors(frame, "far")
    assert mentions(
        words(panel_of(frame)),
        4,
        outcome,
        "'near'",
        "'far'",
        gaps.mean(),
        p_text(corrected_p(gaps, 0.25)),
    )


def test_a_lone_model_is_not_tested():
    assert panel_of(in_folds(), models=("far",)).answer == ""


def test_any_metric_can_be_chosen():
    (control,) = FOLDS.controls(Asker(), regression(fold_metric="mean_error"))
    assert control.value == "mean_error"
    assert "mean_error" in offered(control)


def test_folds_that_lack_the_figure_are_not_compared():
    frame = pl.DataFrame(
        {
            "y": [0, 1, 0, 0],
            "fair": [0.2, 0.7, 0.3, 0.6],
            "good": [0.1, 0.9, 0.2, 0.3],
            "fold": [1, 1, 2, 2],
        }
    )
    panel = shown(FOLDS, binary(frame, roles={"fold": "fold"}))
    assert "cannot be compared" in panel.answer
    assert rows_of(panel.grids[0])[0][:4] == ["fair", 1, 1, 1]


def test_each_folds_own_column_may_give_way():
    (grid,) = panel_of(in_folds()).grids
    assert grid.columns[grid.essential :] == ("f0", "f1", "f2", "f3")
