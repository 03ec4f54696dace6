"""One row in full."""

import polars as pl
import pytest
from panel_support import (
    ANIMALS,
    animals,
    binary,
    holding,
    loans,
    multiclass,
    multilabel,
    prices,
    regression,
    rows_of,
    shown,
    spans,
    tick_names,
)
from table_support import built, mentions, predicted, same

from modelacc_gui.analyses.rows.inspector import INSPECTOR, Relabel, current_place
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker


def test_each_model_shows_its_classes_likeliest_first():
    row = animals().row(7, named=True)
    panel = shown(INSPECTOR, multiclass(current_row=7, model="tree"))
    tree, net = panel.plots[0].marks
    assert same(
        [tree.right, net.right],
        [
            sorted((row[f"{name}_{each}"] for each in ANIMALS), reverse=True)
            for name in ("tree", "net")
        ],
    )
    assert same([(bars.bottom + bars.top) / 2 for bars in (tree, net)], [[0, 1, 2], [3, 4, 5]])
    assert (net.bottom < net.top).all() and (net.top[:-1] < net.bottom[1:]).all()
    assert (tree.color, tree.left.tolist()) == (1, [0, 0, 0])
    assert tick_names(panel.plots[0].y)[0].split()[0] == row["tree_says"]
    assert mentions(panel.answer, row["y"], "'tree'", row["tree_says"])
    assert spans(panel.plots[0].x, 0, 1)


def test_a_negative_score_points_left():
    review = binary(pl.DataFrame({"y": [0, 1], "fair": [3.0, -2.5]}), ("fair",), current_row=1)
    (bars,) = shown(INSPECTOR, review).plots[0].marks
    assert (bars.left[0], bars.right[0]) == (-2.5, 0)


def test_a_confidence_is_the_score_of_its_label():
    data = built(
        {"y": list("abc"), "m": list("bca"), "sure": [0.5, 0.7, 0.9]},
        "multiclass",
        predicted("m"),
        confidence="sure",
    )
    assert tick_names(shown(INSPECTOR, holding(data, current_row=1)).plots[0].y) == ["c  0.700"]


def test_four_models_at_most_are_drawn():
    frame = loans(20).with_columns(**dict.fromkeys("abcde", "fair"))
    assert [
        bars.label for bars in shown(INSPECTOR, binary(frame, "abcde", model="e")).plots[0].marks
    ] == list("eabc")


def test_long_texts_lead_the_cells_before_the_outputs():
    frame = pl.DataFrame(
        {"far": [1.0, 2.5], "short": ["", "x" * 39], "y": [3.0, 4.25], "long": ["", "x" * 40]}
    )
    panel = shown(INSPECTOR, regression(frame, ("far",), current_row=1))
    assert panel.behind.columns[1] == "Row 2"
    assert rows_of(panel.behind) == [
        ["long", "x" * 40],
        ["short", "x" * 39],
        ["y", "4.25"],
        ["far", "2.5"],
    ]
    assert mentions(panel.answer, "4.25", "2.5")
    assert panel.plots == ()


def test_several_true_labels_are_listed():
    frame = pl.DataFrame(
        {"art": [1, 0], "law": [1, 0], "net_art": [0.9, 0.1], "net_law": [0.2, 0.3]}
    )
    assert "art, law" in shown(INSPECTOR, multilabel(frame, current_row=0)).answer
    assert shown(INSPECTOR, multilabel(frame, current_row=1)).answer.count("no label") == 2


def test_with_no_row_selected_the_tables_first_is_shown():
    assert current_place(Asker(), regression(sort_by="y")) == prices()["y"].arg_min()


def test_an_empty_table_has_no_row_to_show():
    with pytest.raises(Unavailable):
        current_place(Asker(), regression(search="nowhere"))


@pytest.mark.parametrize("row", [0, 1, 2, 3, 4, 5])
def test_the_correction_on_offer_is_the_likeliest_other_class(row):
    cells = animals().row(row, named=True)
    other = max(set(ANIMALS) - {cells["y"]}, key=lambda each: cells[f"net_{each}"])
    keep, correct, choose = INSPECTOR.controls(Asker(), multiclass(current_row=row))
    assert [keep.change(None), correct.change(None), choose.change("eel")] == [
        Relabel(row, cells["y"]),
        Relabel(row, other),
        Relabel(row, "eel"),
    ]


@pytest.mark.parametrize(("make", "count"), [(binary, 3), (regression, 0), (multilabel, 0)])
def test_only_a_single_label_can_be_corrected(make, count):
    assert len(INSPECTOR.controls(Asker(), make())) == count
