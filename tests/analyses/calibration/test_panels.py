"""The reliability diagram and the parts of the Brier score, against scikit-learn."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    animals,
    arrays,
    binary,
    changes,
    column_of,
    controls_of,
    drawn,
    labelled,
    labels_alone,
    loans,
    multiclass,
    offered,
    rows_of,
    shown,
    wilson,
)
from pytest import approx
from reviews import having, reviewing
from sklearn import metrics as sk
from sklearn.isotonic import IsotonicRegression
from table_support import mentions, same

from modelacc_gui.analyses.calibration.panels import BRIER, RELIABILITY
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.state.records import ScoreReading
from modelacc_gui.review.state.settings import CalibrationSettings
from modelacc_gui.views.marks import Strokes

TRUTH, FAIR, GOOD = arrays(loans(), "y", "fair", "good")
BIN = (FAIR * 4).astype(int)


def two_bins(low, high, size=400):
    """Rows scored 0.3 and 0.7, with these shares of positives."""
    truth = [*(np.arange(size) < low * size), *(np.arange(size) < high * size)]
    return binary(
        pl.DataFrame({"y": np.array(truth, int), "fair": [0.3] * size + [0.7] * size}), ("fair",)
    )


def test_each_bin_sets_its_positives_against_its_mean_score():
    panel = shown(RELIABILITY, binary(bins=4, equal_count_bins=False))
    rows, hits = np.bincount(BIN), np.bincount(BIN, TRUTH)
    said = np.bincount(BIN, FAIR) / rows
    points = labelled(panel.plots[0], "fair")
    (strokes,) = drawn(panel.plots[0], Strokes)
    assert same([points.x, points.y], [said, hits / rows])
    assert same([strokes.y0, strokes.y1], wilson(hits, rows))
    assert same(np.transpose(rows_of(panel.behind))[1:], [rows, said, hits / rows])
    assert panel.behind.columns[panel.behind.essential - 1 :] == ("Share positive (95%)",)


def test_bins_hold_equal_counts_unless_told():
    assert column_of(shown(RELIABILITY, binary(bins=3)).behind, "Rows") == [80] * 3


def test_the_expected_positives_are_set_against_their_count():
    counts = f"{FAIR.sum():.0f} rows with y = 1, and there were {TRUTH.sum()}"
    assert counts in shown(RELIABILITY, binary()).detail


@pytest.mark.parametrize(
    ("low", "high", "said"),
    [
        (0.3, 0.7, "agree with what happened"),
        (0.1, 0.5, "too high"),
        (0.5, 0.7, "too low"),
        (0.1, 0.9, "too cautious"),
    ],
)
def test_the_answer_says_which_way_the_scores_are_off(low, high, said):
    answer = shown(RELIABILITY, two_bins(low, high)).answer
    assert said in answer
    assert "slightly" not in answer


def test_a_sure_but_small_error_is_slight():
    panel = shown(RELIABILITY, two_bins(0.3, 0.62))
    assert "slightly" in panel.answer


def test_weighted_rows_are_tested_too():
    assert (
        "agree with what happened" in shown(RELIABILITY, binary(roles={"weight": "amount"})).answer
    )


def test_many_classes_are_checked_on_their_top_label():
    frame = animals()
    sure = frame.select(pl.max_horizontal("net_cat", "net_dog", "net_eel")).to_series()
    panel = shown(RELIABILITY, multiclass())
    assert mentions(panel.detail, round((1 - sure).sum()), (frame["y"] != frame["net_says"]).sum())
    assert panel.plots[0].y.label == "Share right"


def test_one_of_many_classes_can_be_checked():
    frame = animals()
    detail = shown(RELIABILITY, multiclass(calibrate_by_class=True, positive="eel")).detail
    expected = frame["net_eel"].sum()
    assert f"{expected:.0f} eel rows, and there were {(frame['y'] == 'eel').sum()}" in detail


@pytest.mark.parametrize("analysis", [RELIABILITY, BRIER])
def test_labels_cannot_be_calibrated(analysis):
    with pytest.raises(Unavailable):
        shown(analysis, labels_alone())


def test_other_scores_are_pointed_to_logits():
    with pytest.raises(Unavailable, match="logits"):
        shown(RELIABILITY, binary(loans().with_columns(pl.col("fair") * 9)))


def test_the_brier_score_is_split_by_the_isotonic_fit():
    grid = shown(BRIER, binary(model="good")).grids[0]
    brier = sk.brier_score_loss(TRUTH, GOOD)
    mended = sk.brier_score_loss(TRUTH, IsotonicRegression().fit_transform(GOOD, TRUTH))
    name, own, _, log_loss, *parts = rows_of(grid)[grid.current]
    assert (name, own, log_loss) == ("good", approx(brier), approx(sk.log_loss(TRUTH, GOOD)))
    assert same(parts, [brier - mended, TRUTH.var() - mended, TRUTH.var()])


def test_a_model_without_probabilities_has_no_row():
    grid = shown(BRIER, binary(loans().with_columns(pl.col("fair") * 9))).grids[0]
    assert (column_of(grid, "Model"), grid.current) == (["good"], None)
    assert list(map(changes, grid.actions)) == [{"model": "good"}]


@pytest.mark.parametrize(
    ("label", "reading"),
    [("Scores are logits", ScoreReading("logit")), ("Reversed", ScoreReading(is_reversed=True))],
)
def test_a_toggle_changes_how_the_scores_are_read(label, reading):
    control = controls_of(RELIABILITY, binary())[label]
    assert not control.value
    assert changes(control.change(True))["readings"] == {"fair": reading}
    assert controls_of(RELIABILITY, binary(readings={"fair": reading}))[label].value


def test_many_classes_first_choose_what_to_check():
    controls = controls_of(RELIABILITY, multiclass())
    assert [(label, each.is_rare) for label, each in controls.items()] == [
        ("Check", False),
        ("Scores are logits", False),
        ("Bins", True),
        ("of", True),
    ]
    assert offered(controls["Check"]) == [False, True]
    assert controls["of"].options == ((True, "equal count"), (False, "equal width"))


def test_the_expected_positives_are_set_against_those_that_came():
    assert mentions(shown(RELIABILITY, binary()).detail, round(FAIR.sum()), "y = 1", TRUTH.sum())


def test_the_bin_that_is_off_is_the_evidence():
    assert mentions(shown(RELIABILITY, two_bins(0.3, 0.62)).detail, "70.0%", "62.0%")


@pytest.mark.parametrize("is_equal_count", [True, False])
def test_the_axes_of_a_rare_event_end_near_its_bins(is_equal_count):
    random = np.random.default_rng(0)
    scores = random.uniform(0.02, 0.12, 4000)
    review = reviewing({"y_true": (random.random(4000) < scores).astype(int), "score": scores})
    review = having(review, CalibrationSettings.equal_count.to(is_equal_count))
    plot = shown(RELIABILITY, review).plots[0]
    points = plot.marks[-1]
    assert np.ptp(points.x) > 0.3 * (plot.x.high - plot.x.low)
