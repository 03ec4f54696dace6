"""ROC and precision-recall plots, against scikit-learn's figures."""

import math

import numpy as np
import polars as pl
import pytest
from panel_support import arrays, binary, changes, cut_at, drawn, holding, labelled, loans, shown
from pytest import approx
from sklearn import metrics as sk
from table_support import built, mentions, predicted, same, scored

from modelacc_gui.analyses.threshold.curve_panels import PR, ROC
from modelacc_gui.review.state.records import PinnedPoint
from modelacc_gui.views.marks import Band, Line, Rule, Text

TRUTH, FAIR, GOOD = arrays(loans(), "y", "fair", "good")


def rates_at(scores, threshold):
    """The false-positive rate, the recall and the precision."""
    flagged = scores >= threshold
    return flagged[TRUTH == 0].mean(), flagged[TRUTH == 1].mean(), TRUTH[flagged].mean()


def test_each_roc_curve_has_its_models_area():
    plot = shown(ROC, binary()).plots[0]
    for color, (name, scores) in enumerate({"fair": FAIR, "good": GOOD}.items()):
        line = labelled(plot, name)
        assert np.trapezoid(line.y, line.x) == approx(sk.roc_auc_score(TRUTH, scores))
        assert mentions(line.label, sk.roc_auc_score(TRUTH, scores))
        assert line.color == color


def test_the_current_models_point_lies_on_top():
    other, own = shown(ROC, binary(cuts=cut_at(0.3))).plots[0].live
    assert same([own.x[0], own.y[0]], rates_at(FAIR, 0.3)[:2])
    assert same([other.x[0], other.y[0]], rates_at(GOOD, 0.5)[:2])
    assert own.size > other.size
    assert own.label == ""


def test_a_pinned_point_is_hollow():
    pinned = shown(PR, binary(baseline=PinnedPoint(cut_at(0.2)[0]))).plots[0].live[0]
    assert pinned.hollow
    assert same([pinned.x[0], pinned.y[0]], rates_at(FAIR, 0.2)[1:])


@pytest.mark.parametrize("rank", [30, 100, 200])
@pytest.mark.parametrize(("analysis", "first"), [(ROC, 0), (PR, 1)])
def test_a_click_on_the_curve_takes_that_points_threshold(analysis, first, rank):
    threshold = np.sort(FAIR)[rank]
    plot = shown(analysis, binary()).plots[0]
    at = rates_at(FAIR, threshold)[first : first + 2]
    assert changes(plot.on_click(*at)) == changes(plot.on_drag(*at)) == {"cuts": cut_at(threshold)}
    assert mentions(plot.readout(*at), f"{threshold:g}", *rates_at(FAIR, threshold)[::-1])


def test_a_click_off_the_curve_takes_the_nearest_point():
    nearest = min(FAIR, key=lambda each: math.dist(rates_at(FAIR, each)[:2], (0, 1)))
    assert changes(shown(ROC, binary()).plots[0].on_click(0, 1)) == {"cuts": cut_at(nearest)}


def test_a_model_of_labels_is_a_point_that_cannot_be_dragged():
    frame = loans().with_columns((pl.col("fair") > 0.5).cast(int))
    plot = shown(ROC, holding(built(frame, "binary", predicted("fair") + scored("good")))).plots[0]
    assert plot.on_drag is None
    assert [point.label for point in plot.live] == ["", "fair (labels only)"]


def test_precision_is_set_against_the_share_of_positives():
    plot = shown(PR, binary()).plots[0]
    (chance,) = drawn(plot, Rule)
    assert (chance.at, chance.vertical) == (approx(TRUTH.mean()), False)
    assert mentions(labelled(plot, "good").label, sk.average_precision_score(TRUTH, GOOD))


def test_guides_join_the_points_of_equal_f_beta():
    plot = shown(PR, binary(beta=2.0)).plots[0]
    guides = [line for line in drawn(plot, Line) if line.color == "faint"]
    for line, level in zip(guides, (0.2, 0.4, 0.6, 0.8), strict=True):
        assert 5 * line.x * line.y / (4 * line.y + line.x) == approx(level)
    texts = drawn(plot, Text)
    assert [(text.text, text.x) for text in texts] == [
        ("F2 0.6", guides[2].x[0]),
        ("F2 0.8", guides[3].x[0]),
    ]
    assert all(plot.y.low < text.y < plot.y.high for text in texts)


@pytest.mark.parametrize("analysis", [ROC, PR])
def test_a_bootstrap_band_holds_the_curve(analysis):
    plot = shown(analysis, binary(bands=True, rounds=40)).plots[0]
    band = drawn(plot, Band)[0]
    line = labelled(plot, "fair")
    curve = np.interp(band.x, line.x, line.y)
    assert band.color == 0
    assert np.mean((band.low <= curve + 1e-9) & (curve <= band.high + 1e-9)) > 0.85
    assert 0.05 < np.mean(band.high - band.low) < 0.4


@pytest.mark.parametrize("settings", [{"bands": True}, {"rounds": 20}])
def test_bands_need_asking_for_with_a_bootstrap(settings):
    assert not drawn(shown(ROC, binary(**settings)).plots[0], Band)
