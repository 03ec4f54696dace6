"""Each of several labels, against scikit-learn."""

import polars as pl
import pytest
from panel_support import (
    arrays,
    changes,
    chapters_of,
    column_of,
    drawn,
    multilabel,
    rows_of,
    shown,
    tagged,
    tick_names,
)
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.labels.topic import BY_LABEL, LABELS
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.views.marks import Points


def f1_of(label):
    return sk.f1_score(tagged()[label], tagged()[f"net_{label}"] >= 0.5)


def test_each_label_has_its_own_figures():
    grid = shown(BY_LABEL, multilabel(cuts=(ThresholdChoice("net", "law", 0.3),))).grids[0]
    truth, scores = arrays(tagged(), "law", "net_law")
    rates = sk.precision_recall_fscore_support(truth, scores >= 0.3, average="binary")[:3]
    assert same(
        rows_of(grid)[1][1:],
        [
            truth.sum(),
            *rates,
            sk.roc_auc_score(truth, scores),
            sk.average_precision_score(truth, scores),
            0.3,
        ],
    )
    assert column_of(grid, "Threshold") == [0.5, 0.3, 0.5]
    assert changes(grid.actions[2])["positive"] == "war"


def test_the_weakest_label_is_plotted_first():
    panel = shown(BY_LABEL, multilabel())
    order = sorted(["art", "law", "war"], key=f1_of)
    assert tick_names(panel.plots[0].y) == order
    assert same(
        [(each.x[0], each.y[0]) for each in drawn(panel.plots[0], Points)],
        [(f1_of(label), n) for n, label in enumerate(order)],
    )
    assert mentions(panel.answer, order[0], f1_of(order[0]))
    assert changes(panel.plots[0].on_click(0, 1.2))["positive"] == order[1]


def test_flags_have_no_figures_of_scores():
    frame = tagged().with_columns((pl.col("^net_.*$") > 0.5).cast(int))
    assert shown(BY_LABEL, multilabel(frame)).grids[0].columns == (
        "Label",
        "Rows",
        "Precision",
        "Recall",
        "F1",
    )


@pytest.mark.parametrize(("count", "is_cut"), [(3, False), (20, False), (21, True)])
def test_only_twenty_labels_are_plotted(count, is_cut):
    panel = shown(BY_LABEL, multilabel(tagged(20, labels=[f"t{n}" for n in range(count)])))
    assert (len(panel.plots[0].y.ticks), bool(panel.footnote)) == (min(count, 20), is_cut)


def test_rows_with_no_label_have_nothing_to_plot():
    assert shown(BY_LABEL, multilabel(tagged(5) * 0)).plots == ()


def test_the_chapter_comes_for_each_model():
    assert chapters_of(LABELS, multilabel())["labels"].for_each_model
