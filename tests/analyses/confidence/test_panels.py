"""Accuracy against coverage, counted on the rows."""

import numpy as np
import polars as pl
import pytest
from panel_support import ANIMALS, animals, changes, holding, labelled, multiclass, rows_of, shown
from table_support import built, by_class, mentions, predicted, same

from modelacc_gui.analyses.confidence.panels import ABSTAIN, ANSWERED, abstain_json
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker

SURE = animals().select(pl.max_horizontal("net_cat", "net_dog", "net_eel")).to_series().to_numpy()
RIGHT = (animals()["y"] == animals()["net_says"]).to_numpy()


def test_the_answer_is_about_the_rows_above_the_line():
    panel = shown(ABSTAIN, multiclass(abstain_below=0.6))
    assert mentions(panel.answer, f"{(SURE >= 0.6).mean():.0%}", f"{RIGHT[SURE >= 0.6].mean():.1%}")
    assert "below 0.6" in panel.detail
    assert "flatters" not in panel.detail
    assert [(rule.at, rule.vertical) for rule in panel.plots[0].live] == [
        ((SURE >= 0.6).mean(), True)
    ]


def test_unasked_every_row_is_answered():
    panel = shown(ABSTAIN, multiclass())
    assert mentions(panel.answer, "100%", f"{RIGHT.mean():.1%}")
    assert "below" not in panel.detail


def test_the_curve_is_the_accuracy_of_the_surest_rows():
    plot = shown(ABSTAIN, multiclass()).plots[0]
    line = labelled(plot, "net")
    surest_first = RIGHT[np.argsort(-SURE)]
    assert same(line.y, [surest_first[: round(120 * share)].mean() for share in line.x])
    assert (np.diff(line.x) >= 0).all()
    assert line.x[-1] == 1
    assert labelled(plot, "tree").color == 1
    assert 1 <= plot.y.high < 1.1


def test_a_drag_answers_that_share_of_rows():
    change = changes(shown(ABSTAIN, multiclass(abstain_goal=0.9)).plots[0].on_drag(0.25, 0))
    assert (change["abstain_below"] <= SURE).mean() == 0.25
    assert change["abstain_goal"] is None


def test_a_goal_is_drawn_across_the_plot():
    panel = shown(ABSTAIN, multiclass(abstain_goal=0.8))
    assert (panel.plots[0].live[1].at, panel.plots[0].live[1].vertical) == (0.8, False)


def test_a_line_above_every_row_answers_none():
    panel = shown(ABSTAIN, multiclass(abstain_below=1.0))
    assert "no row" in panel.answer
    assert panel.plots[0].live[0].at == 0


def test_the_matrix_holds_only_the_answered_rows():
    assert (
        rows_of(shown(ANSWERED, multiclass(abstain_below=0.6)).behind)[-1][-1]
        == (SURE >= 0.6).sum()
    )


def test_the_json_gives_coverage_once_it_is_asked_for():
    assert abstain_json(Asker(), multiclass(), "net") == {"abstain": None}
    found = abstain_json(Asker(), multiclass(abstain_below=0.6), "net")["abstain"]
    assert same(
        [found[key] for key in ("threshold", "coverage", "accuracy")],
        [0.6, (SURE >= 0.6).mean(), RIGHT[SURE >= 0.6].mean()],
    )
    assert found["shortfall"] is None


def test_a_rival_with_no_confidence_is_passed_over():
    data = built(animals(), "multiclass", (by_class("net", ANIMALS), *predicted("tree_says")))
    assert abstain_json(Asker(), holding(data, abstain_below=0.6), "tree_says") == {"abstain": None}
    assert abstain_json(Asker(), holding(data, abstain_below=0.6), "net")["abstain"]


def test_a_lone_model_with_no_confidence_is_refused():
    data = built(animals(), "multiclass", predicted("tree_says"))
    with pytest.raises(Unavailable):
        abstain_json(Asker(), holding(data, abstain_below=0.6), "tree_says")


def test_a_line_or_a_goal_replaces_the_other():
    line, goal = ABSTAIN.controls(Asker(), multiclass())[:2]
    assert changes(line.change(0.7)) == {"abstain_below": 0.7, "abstain_goal": None}
    assert changes(goal.change(0.9)) == {"abstain_below": None, "abstain_goal": 0.9}
    assert (line.low, line.high) == (goal.low, goal.high) == (0, 1)
