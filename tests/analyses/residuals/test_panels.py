"""The plots of a regression's errors."""

import numpy as np
import polars as pl
import pytest
from panel_support import arrays, changes, controls_of, offered, prices, regression, shown, spans
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.residuals.panels import DISTRIBUTION, FIT, RESIDUALS
from modelacc_gui.analyses.residuals.topic import ERRORS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Selection
from modelacc_gui.views.marks import Heat, Points

TRUTH, FAR, NEAR, AREA = arrays(prices(), "y", "far", "near", "area")


def test_predictions_are_plotted_against_the_truth_on_one_scale():
    plot = shown(FIT, regression()).plots[0]
    cloud, guide = plot.marks
    ends = [min(TRUTH.min(), FAR.min()), max(TRUTH.max(), FAR.max())]
    assert same([cloud.x, cloud.y], [TRUTH, FAR])
    assert same([guide.x, guide.y], [ends, ends])
    assert (plot.x.label, plot.y.label) == ("Actual", "Predicted")
    assert spans(plot.x, *ends) and spans(plot.y, *ends)


def test_the_answer_gives_the_median_error():
    assert mentions(shown(FIT, regression()).answer, "far", sk.median_absolute_error(TRUTH, FAR))


@pytest.mark.parametrize(
    ("against", "x", "title"),
    [(None, NEAR, "Predicted"), ("area", AREA, "area"), ("gone", NEAR, "Predicted")],
)
def test_a_residual_is_the_truth_less_the_prediction(against, x, title):
    plot = shown(RESIDUALS, regression(model="near", residuals_against=against)).plots[0]
    cloud, zero = plot.marks
    assert same([cloud.x, cloud.y], [x, TRUTH - NEAR])
    assert (cloud.color, zero.at, zero.vertical, plot.x.label) == (1, 0, False, title)
    assert spans(plot.x, x.min(), x.max()) and spans(plot.y, min(TRUTH - NEAR), max(TRUTH - NEAR))


@pytest.mark.parametrize(("size", "kind"), [(5000, Points), (5001, Heat)])
def test_many_rows_are_drawn_as_density(size, kind):
    assert isinstance(shown(RESIDUALS, regression(prices(size))).plots[0].marks[0], kind)


def test_crowded_points_are_fainter():
    few, many = (
        shown(RESIDUALS, regression(prices(size))).plots[0].marks[0] for size in (499, 500)
    )
    assert 0 < many.opacity < few.opacity <= 1
    assert many.size < few.size


def test_density_is_shaded_by_the_logarithm_of_the_weight():
    frame = pl.DataFrame({"y": [1.0, 9, 1], "far": [2.0, 2, 6], "w": [2.0, 20, 200]})
    heat = shown(FIT, regression(frame, ("far",), {"weight": "w"})).plots[0].marks[0]
    assert same(heat.shades[[0, 0, -1], [0, -1, 0]], [0.25, 0.625, 1])
    assert np.isfinite(heat.shades).sum() == 3
    assert heat.box == (1, 9, 2, 6)


def test_a_brush_lists_its_rows_worst_first():
    change = changes(shown(FIT, regression()).plots[0].on_brush((1, 2, 3, 4)))
    assert change == {
        "selection": Selection("region", axes=("actual", "predicted"), box=(1, 2, 3, 4)),
        "sort_by": "Abs. residual",
        "descending": True,
    }


def test_a_brush_is_drawn_only_on_its_own_plot():
    review = regression(
        selection=Selection("region", axes=("predicted", "residual"), box=(1, 2, 3, 4))
    )
    (box,) = shown(RESIDUALS, review).plots[0].live
    assert same([box.left, box.right, box.bottom, box.top], [[1], [2], [3], [4]])
    assert shown(FIT, review).plots[0].live == ()
    assert len(shown(DISTRIBUTION, review).plots[0].live) == 1


def test_a_button_lists_the_worst_rows():
    (control,) = FIT.controls(Asker(), regression())
    assert changes(control.change(None)) == {
        "selection": None,
        "sort_by": "Abs. residual",
        "descending": True,
    }


def test_residuals_can_be_set_against_any_number():
    assert offered(controls_of(RESIDUALS, regression())["Against"]) == [
        None,
        "area",
        "y",
        "far",
        "near",
    ]


@pytest.mark.parametrize(("size", "bins"), [(4, 5), (100, 15), (3000, 80)])
def test_the_distribution_is_numpys_histogram(size, bins):
    frame = prices(size)
    plot = shown(DISTRIBUTION, regression(frame)).plots[0]
    (bars,) = plot.marks
    counts, edges = np.histogram(frame["y"] - frame["far"], bins)
    assert same([bars.left, bars.right, bars.top], [edges[:-1], edges[1:], counts])
    assert spans(plot.y, 0, counts.max())
    assert [(rule.at, rule.vertical) for rule in plot.live] == [(0, True)]


def test_a_brush_on_the_distribution_takes_a_range_of_residuals():
    review = regression()
    review = review.changed(shown(DISTRIBUTION, review).plots[0].on_brush((-3, 1, 7, 8)))
    plot = shown(DISTRIBUTION, review).plots[0]
    box = plot.live[1]
    assert review.settings.table.selection.box == (-3, 1, -3, 1)
    assert same([box.left, box.right, box.bottom, box.top], [[-3], [1], [0], [plot.y.high]])


def test_only_the_fit_says_anything_without_its_plot():
    assert [
        (each.key, each.for_each_model, each.in_text) for each in ERRORS.chapters(regression())
    ] == [("fit", True, True), ("residuals", True, False)]
