"""The confusion matrix, against scikit-learn's."""

import numpy as np
import pytest
from panel_support import (
    animals,
    arrays,
    binary,
    changes,
    controls_of,
    cut_at,
    holding,
    loans,
    multiclass,
    offered,
    rows_of,
    shown,
    tick_names,
)
from reviews import reviewing
from sklearn import metrics as sk
from table_support import built, mentions, predicted, same

from modelacc_gui.analyses.threshold.matrix import CONFUSION
from modelacc_gui.review.state.records import PinnedPoint, Selection


def counts(threshold=0.5):
    truth, scores = arrays(loans(), "y", "fair")
    return sk.confusion_matrix(truth, scores >= threshold, labels=[1, 0])


def class_counts(**options):
    return sk.confusion_matrix(*arrays(animals(), "y", "net_says"), **options)


def test_the_four_cells_start_with_the_hits():
    cells = shown(CONFUSION, binary()).matrix.cells
    assert [int(cell.count) for cell in cells] == counts().ravel().tolist()
    assert [cell.name[-4:] for cell in cells] == ["(TP)", "(FN)", "(FP)", "(TN)"]
    assert [cell.is_right for cell in cells] == [True, False, False, True]


@pytest.mark.parametrize("on_rows", [True, False])
def test_the_totals_follow_the_side_of_the_truth(on_rows):
    panel = shown(CONFUSION, binary(truth_on_rows=on_rows))
    matrix = counts() if on_rows else counts().T
    down, across = ("Actual", "Predicted") if on_rows else ("Predicted", "Actual")
    assert (panel.matrix.row_title, panel.matrix.column_title) == (down, across)
    assert panel.matrix.classes == ("1", "0")
    assert list(map(int, panel.matrix.row_totals)) == matrix.sum(axis=1).tolist()
    assert list(map(int, panel.matrix.column_totals)) == matrix.sum(axis=0).tolist()
    assert panel.matrix.total == "240"
    assert panel.behind.columns == ("fair", f"{across} 1", f"{across} 0", "Total")
    assert panel.behind.essential == len(panel.behind.columns)
    assert rows_of(panel.behind) == [
        [f"{down} 1", *matrix[0], matrix[0].sum()],
        [f"{down} 0", *matrix[1], matrix[1].sum()],
        ["Total", *matrix.sum(axis=0), 240],
    ]


@pytest.mark.parametrize(("of", "axis"), [("truth", 1), ("prediction", 0), ("all", None)])
@pytest.mark.parametrize("on_rows", [True, False])
def test_a_cell_is_a_share_of_what_was_chosen(of, axis, on_rows):
    cells = shown(CONFUSION, binary(shares=of, truth_on_rows=on_rows)).matrix.cells
    shares = counts() / counts().sum(axis=axis, keepdims=True)
    expected = (shares if on_rows else shares.T).ravel()
    assert same([cell.shade for cell in cells], expected)
    assert [cell.share for cell in cells] == [f"{share:.1%}" for share in expected]


def test_cells_show_their_change_from_the_pinned_point():
    review = binary(shares="none", baseline=PinnedPoint(cut_at(0.3)[0]))
    gaps = (counts() - counts(0.3)).ravel()
    assert [cell.share for cell in shown(CONFUSION, review).matrix.cells] == [
        f"{gap:+}".replace("-", "−") for gap in gaps
    ]


def test_an_unmoved_cell_is_no_loss():
    review = binary(shares="none", baseline=PinnedPoint(cut_at(0.5)[0]))
    assert {cell.share for cell in shown(CONFUSION, review).matrix.cells} == {"+0"}


def test_a_click_selects_a_cell_or_lets_it_go():
    cells = shown(CONFUSION, binary(selection=Selection("fn"), truth_on_rows=False)).matrix.cells
    assert [cell.is_selected for cell in cells] == [False, False, True, False]
    assert [changes(cell.action)["selection"] for cell in cells] == [
        Selection("tp"),
        Selection("fp"),
        None,
        Selection("tn"),
    ]


@pytest.mark.parametrize("on_rows", [True, False])
def test_many_classes_are_shaded_by_the_root_of_their_share(on_rows):
    plot = shown(CONFUSION, multiclass(truth_on_rows=on_rows)).plots[0]
    shares = class_counts(normalize="true")
    shares = shares if on_rows else shares.T
    (heat,) = plot.marks
    assert same(heat.shades, np.sqrt(shares / shares.max()))
    assert heat.box == (-0.5, 2.5, -0.5, 2.5)
    assert heat.text(0, 1) == f"{shares[0, 1]:.1%}"
    assert (plot.x.flipped, plot.y.flipped) == (False, True)
    assert plot.y.label == ("Actual class" if on_rows else "Predicted class")


def test_a_muted_diagonal_leaves_the_shades_to_the_mistakes():
    (heat,) = shown(CONFUSION, multiclass(mute_diagonal=True, shares="none")).plots[0].marks
    mistakes = np.where(np.eye(3), np.nan, class_counts())
    assert same(heat.shades, np.sqrt(mistakes / np.nanmax(mistakes)))
    assert heat.text(1, 2) == str(class_counts()[1, 2])


def test_an_empty_cell_is_blank():
    data = built({"y": list("abcab"), "m": list("abcbb")}, "multiclass", predicted("m"))
    (heat,) = shown(CONFUSION, holding(data)).plots[0].marks
    assert np.isnan(heat.shades).tolist() == [[0, 0, 1], [1, 0, 1], [1, 1, 0]]
    assert heat.text(1, 0) == ""


def test_classes_can_go_largest_first():
    panel = shown(CONFUSION, multiclass(class_order="size"))
    assert tick_names(panel.plots[0].y) == ["dog", "cat", "eel"]
    assert [row[1:4] for row in rows_of(panel.behind)[:3]] == class_counts(
        labels=["dog", "cat", "eel"]
    ).tolist()


def test_confused_classes_can_go_side_by_side():
    data = built({"y": list("aaccbbdd"), "m": list("accabddb")}, "multiclass", predicted("m"))
    names = tick_names(shown(CONFUSION, holding(data, class_order="confusion")).plots[0].x)
    assert abs(names.index("a") - names.index("c")) == 1


@pytest.mark.parametrize(("on_rows", "x", "y"), [(True, 2, 1), (False, 1, 2)])
def test_the_pointer_finds_the_truth_on_either_side(on_rows, x, y):
    plot = shown(CONFUSION, multiclass(truth_on_rows=on_rows)).plots[0]
    assert plot.readout(x + 0.3, y - 0.3) == f"Actually dog, predicted eel: {class_counts()[1, 2]}"
    assert changes(plot.on_click(x, y)) == {"selection": Selection("cell", ("dog", "eel"))}


@pytest.mark.parametrize(("on_rows", "x", "y"), [(True, 2, 1), (False, 1, 2)])
def test_the_selected_cell_is_outlined(on_rows, x, y):
    review = multiclass(truth_on_rows=on_rows, selection=Selection("cell", ("dog", "eel")))
    (outline,) = shown(CONFUSION, review).plots[0].live
    assert set(zip(outline.x0 - x, outline.y0 - y, strict=True)) == {
        (-0.5, -0.5),
        (-0.5, 0.5),
        (0.5, -0.5),
        (0.5, 0.5),
    }
    assert same(abs(outline.x1 - outline.x0) + abs(outline.y1 - outline.y0), [1] * 4)


@pytest.mark.parametrize("selection", [None, Selection("wrong"), Selection("cell", ("dog", "owl"))])
def test_other_selections_are_not_outlined(selection):
    assert shown(CONFUSION, multiclass(selection=selection)).plots[0].live == ()


def test_the_answer_names_the_commonest_mistake():
    truth = ["cat"] * 5 + ["dog"] * 4 + ["eel"] * 3
    said = ["cat"] * 4 + ["eel"] + ["cat"] * 2 + ["dog"] * 2 + ["eel"] * 3
    panel = shown(CONFUSION, reviewing({"truth": truth, "predicted": said}))
    assert panel.answer == "Its commonest mistake is to take 'dog' for 'cat'."


def test_the_footnote_counts_the_right_rows():
    right = np.trace(class_counts())
    answer = shown(CONFUSION, multiclass()).footnote
    assert mentions(answer, "net", right, 120, f"{right / 120:.1%}")
    assert "answers" not in answer


@pytest.mark.parametrize(("classes", "has_grid"), [(60, True), (61, False)])
def test_a_huge_matrix_has_no_grid(classes, has_grid):
    labels = [f"c{n}" for n in range(classes)]
    data = built({"y": labels, "m": labels}, "multiclass", predicted("m"))
    assert (shown(CONFUSION, holding(data)).behind is not None) == has_grid


@pytest.mark.parametrize(("on_rows", "of_row"), [(True, "truth"), (False, "prediction")])
def test_a_share_of_a_row_follows_the_side_of_the_truth(on_rows, of_row):
    controls = controls_of(CONFUSION, binary(truth_on_rows=on_rows))
    assert dict(controls["Show"].options)[of_row] == "% of row"
    assert controls["Truth on"].options == ((True, "rows"), (False, "columns"))


def test_only_many_classes_can_be_ordered():
    assert list(controls_of(CONFUSION, binary())) == ["Show", "Truth on"]
    controls = controls_of(CONFUSION, multiclass())
    assert offered(controls["Order by"]) == ["name", "size", "confusion"]
    assert [label for label in controls if controls[label].is_rare] == ["Truth on", "Mute diagonal"]
