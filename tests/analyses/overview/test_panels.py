"""The headline's figures, and the models ranked."""

import numpy as np
import pytest
from panel_support import (
    arrays,
    binary,
    changes,
    column_of,
    cut_at,
    drawn,
    loans,
    prices,
    regression,
    shown,
    spans,
    tick_names,
    wilson,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.overview.checkup import Checkup
from modelacc_gui.analyses.overview.panels import (
    HEADLINE,
    RANKED,
    attention_panel,
    requirement_controls,
)
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.views.marks import Points, Strokes

TRUTH, FAIR, GOOD = arrays(loans(), "y", "fair", "good")
HITS = TRUTH[FAIR >= 0.5].sum()


def figures_of(review):
    return {figure.label: figure for figure in shown(HEADLINE, review).figures}


def test_a_rate_lies_on_a_track_from_zero_to_one():
    recall = figures_of(binary())["Recall"]
    low, high = wilson(HITS, TRUTH.sum())
    assert (recall.value, recall.interval) == (
        f"{HITS / TRUTH.sum():.1%}",
        f"{low:.1%} to {high:.1%}",
    )
    assert same(recall.band, [low, high])


def test_four_figures_are_each_set_against_chance():
    found = [figure.reference_at for figure in figures_of(binary()).values()]
    assert same(found, [(FAIR >= 0.5).mean(), TRUTH.mean(), TRUTH.mean(), 0.5])


def test_a_requirement_takes_the_place_of_chance():
    figures = figures_of(binary(requirements=("precision>=0.85",)))
    assert [label for label in figures if "required" in figures[label].reference] == ["Precision"]
    assert figures["Precision"].reference_at == 0.85


def test_a_goal_takes_the_place_of_chance():
    figures = figures_of(binary(cuts=(ThresholdChoice("fair", "1", goal="precision>=0.6"),)))
    assert [each.reference for each in figures.values() if "goal" in each.reference] == [
        "goal 60.0%"
    ]


def test_a_loss_lies_on_a_track_from_zero_to_past_no_model():
    mae = figures_of(regression(model="near"))["MAE"]
    truth, near = arrays(prices(), "y", "near")
    trivial = float(mae.reference.split()[-1])
    assert 0.8 < mae.reference_at < 0.95
    assert np.mean(mae.band) / mae.reference_at == approx(
        abs(near - truth).mean() / trivial, rel=0.02
    )
    assert mae.color == 1


@pytest.mark.parametrize(("model", "side"), [("far", 1), ("near", -1)])
def test_a_signed_error_has_zero_in_the_middle(model, side):
    bias = figures_of(regression(model=model))["Mean error"]
    ends = [float(end.replace("−", "-")) for end in bias.interval.split(" to ")]
    offsets = np.subtract(bias.band, 0.5)
    assert bias.reference_at == approx(0.5)
    assert same(offsets / offsets[0], np.divide(ends, ends[0]), rel=0.01)
    assert 0.4 < max(side * offsets) < 0.48


def test_an_undefined_figure_gives_way():
    assert "Precision" not in figures_of(binary(cuts=cut_at(2.0)))


def test_the_detail_names_the_best_only_among_several():
    assert mentions(shown(HEADLINE, binary(cuts=cut_at(0.35))).detail, "good", "0.35")
    assert "best" not in shown(HEADLINE, binary(models=("fair",))).detail


def test_models_are_ranked_above_no_model():
    panel = shown(RANKED, binary())
    (plot,) = panel.plots
    aucs = [sk.roc_auc_score(TRUTH, GOOD), sk.roc_auc_score(TRUTH, FAIR), 0.5]
    assert [(each.x[0], each.y[0], each.color) for each in drawn(plot, Points)] == [
        (approx(aucs[0]), 0, 1),
        (approx(aucs[1]), 1, 0),
        (0.5, 2, "negative"),
    ]
    assert tick_names(plot.y)[0].split() == ["good", f"{aucs[0]:.3f}"]
    assert spans(plot.x, 0.5, drawn(plot, Strokes)[0].x1[0])
    assert column_of(panel.behind, "Model") == ["good", "fair", "no model"]


@pytest.mark.parametrize(("y", "model"), [(0.2, "good"), (2, "fair")])
def test_a_click_shows_the_nearest_model(y, model):
    assert changes(shown(RANKED, binary()).plots[0].on_click(0, y)) == {"model": model}


def test_only_a_dozen_models_are_ranked():
    names = [f"m{n}" for n in range(13)]
    review = regression(prices(9).with_columns(**dict.fromkeys(names, "near")), names)
    assert len(drawn(shown(RANKED, review).plots[0], Points)) == 12 + 1


def test_only_requirements_that_are_met_are_listed_as_passed():
    nothing = Checkup(findings=(), passed=(), skipped=(), unchecked=())
    panel = attention_panel(
        Asker(), binary(requirements=("roc_auc>=0.9",), cuts=cut_at(0.4)), nothing
    )
    (passed,) = panel.passed
    assert mentions(passed, "good", sk.roc_auc_score(TRUTH, GOOD))
    assert "Nothing" in panel.answer


def test_requirements_are_typed_as_a_list():
    (control,) = requirement_controls(Asker(), binary())
    assert changes(control.change(" recall>=0.9; f1>=0.5,, recall>=0.9")) == {
        "requirements": ("recall>=0.9", "f1>=0.5")
    }
