"""The rows that each selection picks, and their order."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    animals,
    arrays,
    binary,
    labels_alone,
    multiclass,
    multilabel,
    prices,
    regression,
    with_settings,
)

from modelacc_gui.analyses.rows.row_view import prediction_rows
from modelacc_gui.analyses.rows.selections import selection_of, selection_options
from modelacc_gui.analyses.rows.suspect_labels import suspects_of
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import RowNote, Selection

ROWS = pl.DataFrame(
    {
        "y": [1, 0, 1, 0, 0, 1, 0, 1],
        "fair": [0.9, 0.6, 0.05, 0.2, 0.8, 0.45, 0.5, 0.7],
        "good": [0.3, 0.1, 0.2, 0.1, 0.3, 0.9, 0.7, 0.8],
    }
)


def picked(review, kind, **more):
    view = prediction_rows(Asker(), with_settings(review, selection=Selection(kind, **more)))
    return view.table_rows(np.arange(len(view))).tolist()


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("tp", [0, 7]),
        ("fp", [1, 4, 6]),
        ("fn", [2, 5]),
        ("tn", [3]),
        ("wrong", [1, 2, 4, 5, 6]),
        ("right", [0, 3, 7]),
        ("worst", [2, 4, 1, 5, 6]),
        ("unsure", [6, 5, 1, 7]),
        ("fixed", [1, 4, 5]),
        ("broken", [0]),
        ("disagree", [0, 1, 4, 5]),
        ("all-wrong", [2, 6]),
    ],
)
def test_each_kind_picks_its_rows(kind, rows):
    found = picked(binary(ROWS, model_a="fair", model_b="good"), kind)
    assert (found[:4] if kind == "unsure" else found) == rows


@pytest.mark.parametrize(
    ("scores", "rows"), [((0.5, 0.8), [1, 6, 7]), ((None, 0.45), [2, 3]), ((0.8, None), [0, 4])]
)
def test_a_range_of_scores_holds_its_low_end_only(scores, rows):
    assert picked(binary(ROWS), "between", scores=scores) == rows


@pytest.mark.parametrize(("size", "count"), [(10, 10), (90, 20), (600, 30)])
def test_the_largest_errors_are_a_twentieth_or_twenty(size, count):
    truth, far = arrays(prices(size), "y", "far")
    assert (
        picked(regression(prices(size)), "worst") == np.argsort(-abs(far - truth))[:count].tolist()
    )


def test_regressions_disagree_by_their_spread():
    far, near = arrays(prices(), "far", "near")
    assert picked(regression(), "disagree") == np.argsort(-abs(far - near))[:20].tolist()


def test_classes_disagree_whichever_is_the_higher():
    frame = animals()
    assert (
        picked(multiclass(), "disagree")
        == np.flatnonzero(frame["net_says"] != frame["tree_says"]).tolist()
    )


@pytest.mark.parametrize(
    ("axes", "box", "rows"),
    [
        (("actual", "predicted"), (2, 4, 3, 6), [1, 2, 5]),
        (("column:x", "residual"), (7, 8, -9, 0), [1, 3]),
    ],
)
def test_a_region_holds_its_edges(axes, box, rows):
    frame = pl.DataFrame(
        {"y": [1.0, 2, 4, 3, 5, 3, 3], "far": [4.0, 6, 3, 7, 4, 4, 2], "x": [6, 7, 8, 8, 9, 1, 7]}
    )
    assert picked(regression(frame, ("far",)), "region", axes=axes, box=box) == rows


@pytest.mark.parametrize("pair", [("dog", "cat"), ("cat", "dog"), ("dog", "dog"), ("dog", "owl")])
def test_a_cell_is_a_truth_with_a_prediction(pair):
    expected = animals().with_row_index().filter(y=pair[0], net_says=pair[1])["index"].to_list()
    assert picked(multiclass(), "cell", classes=pair) == expected


def test_a_cell_of_the_answered_rows_holds_only_the_sure_ones():
    dogs = animals().with_row_index().filter(y="dog", net_says="dog")
    line = dogs["net_dog"].sort()[10]
    found = picked(
        multiclass(abstain_below=line, workspace="calibration"), "cell", classes=("dog", "dog")
    )
    assert found == dogs.filter(pl.col("net_dog") >= line)["index"].to_list()


def test_suspects_come_in_the_order_of_their_doubt():
    review = binary()
    assert picked(review, "suspect") == suspects_of(Asker(), review).rows.tolist()


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (regression, "tp"),
        (regression, "wrong"),
        (binary, "region"),
        (binary, "cell"),
        (labels_alone, "worst"),
        (binary, "all"),
    ],
)
def test_another_tasks_selection_is_passed_over(make, kind):
    assert selection_of(make(selection=Selection(kind))) is None


@pytest.mark.parametrize(
    ("make", "kinds"),
    [
        (regression, "worst disagree fixed broken"),
        (lambda: regression(models=("far",)), "worst"),
        (binary, "tp fn fp tn worst unsure wrong right disagree all-wrong suspect fixed broken"),
        (labels_alone, "tp fn fp tn wrong right disagree all-wrong fixed broken"),
        (lambda: multiclass(models=("net",)), "worst unsure wrong right suspect"),
        (multilabel, "worst unsure wrong right"),
        (
            lambda: regression(pl.DataFrame({"y": [1.0, None], "far": [2.0, 3]}), ("far",)),
            "worst left-out",
        ),
    ],
)
def test_only_selections_that_fit_are_offered(make, kinds):
    assert [each.kind for each, _ in selection_options(make())[1:]] == kinds.split()


def test_the_current_cell_is_offered_by_its_classes():
    cell = Selection("cell", ("dog", "cat"))
    assert selection_options(multiclass(selection=cell))[-1] == (cell, "dog → cat")


def test_abstaining_hides_no_mistake():
    assert picked(multiclass(abstain_below=0.8, workspace="calibration"), "wrong") == picked(
        multiclass(), "wrong"
    )


def test_noted_rows_are_found_while_abstaining():
    review = replace(
        multiclass(abstain_below=0.8, workspace="calibration"), row_notes=(RowNote(4, "odd"),)
    )
    assert picked(review, "noted") == [4]


def test_many_classes_have_the_outcomes_of_the_positive_one():
    missed = animals().with_row_index().filter(pl.col("net_eel") < 0.5, y="eel")["index"].to_list()
    assert picked(multiclass(positive="eel"), "fn") == missed


def test_three_models_disagree_most_where_both_others_differ():
    frame = pl.DataFrame(
        {
            "y": [1, 0, 1, 0],
            "a": [0.9, 0.9, 0.9, 0.1],
            "b": [0.9, 0.1, 0.9, 0.9],
            "c": [0.1, 0.1, 0.9, 0.1],
        }
    )
    assert picked(binary(frame, "abc"), "disagree") == [1, 0, 3]


def test_a_brushed_region_is_offered_by_name():
    region = Selection("region", axes=("actual", "predicted"), box=(0, 1, 0, 1))
    assert selection_options(regression(selection=region))[-1] == (region, "Brushed")


@pytest.mark.parametrize(
    ("make", "workspace", "kind"),
    [
        (binary, "rows", "worst"),
        (binary, "suspects", "suspect"),
        (labels_alone, "suspects", "wrong"),
        (binary, "threshold", None),
        (binary, "overview", None),
    ],
)
def test_a_page_of_rows_starts_on_its_own_list(make, workspace, kind):
    assert selection_of(make(workspace=workspace)) == (kind and Selection(kind))
