import pytest
from driver import LEFT
from painting import box_around, box_in, overlaps, pixels_of, where, words_of
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel
from pytest import approx

from modelacc_gui.records import replace
from modelacc_gui.ui.panel.matrix_view import MatrixView
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import Quadrant, TwoByTwo

CELLS = (
    Quadrant("fraud, flagged (TP)", "31", "3%", True, 0.03, False, "tp"),
    Quadrant("fraud, missed (FN)", "1,039", "97%", False, 0.97, False, "fn"),
    Quadrant("fair, flagged (FP)", "19", "1%", False, 0.0, False, "fp"),
    Quadrant("fair, not flagged (TN)", "6,911", "99%", True, 1.0, False, "tn"),
)
MATRIX = TwoByTwo(
    row_title="Actual",
    column_title="Predicted",
    classes=("fraud", "fair"),
    cells=CELLS,
    row_totals=("1,070", "6,930"),
    column_totals=("50", "7,950"),
    total="8,000",
)


@pytest.fixture
def view(qtbot):
    view = MatrixView()
    qtbot.addWidget(view)
    view.resize(460, 320)
    view.show_matrix(MATRIX)
    view.show()
    QApplication.processEvents()
    for cell in cells(view):
        cell.clearFocus()
    return view


def cells(view):
    return view.findChildren(QAbstractButton)


def first_cell(view, width=180, height=130, **changes):
    view.show_matrix(replace(MATRIX, cells=(replace(CELLS[0], **changes), *CELLS[1:])))
    cell = cells(view)[0]
    cell.setFixedSize(width, height)
    return cell


def test_a_class_named_positive_is_no_true_positive(app, write):
    app.open(write("truth,pred\npositive,positive\npositive,negative\nnegative,negative\n"))
    labels = [label.text() for label in app.dock("confusion").findChildren(QLabel)]
    assert {"Actual\npositive\n2", "Actual\nnegative\n1"} < set(labels)


def test_each_heading_and_total_stands_in_line_with_its_cells(view):
    boxes = {each.text(): box_in(each, view) for each in view.findChildren(QLabel)}
    boxes |= {each.quadrant.action: box_in(each, view) for each in cells(view)}
    rows = [
        ["Predicted:", "fraud", "fair"],
        ["Actual\nfraud\n1,070", "tp", "fn"],
        ["Actual\nfair\n6,930", "fp", "tn"],
        ["8,000", "50", "7,950"],
    ]
    middles = [[boxes[name].center() for name in row] for row in rows]
    xs, ys = [at.x() for at in middles[0]], [row[0].y() for row in middles]
    assert [[at.toTuple() for at in row] for row in middles] == [[(x, y) for x in xs] for y in ys]
    assert xs == sorted(xs) and ys == sorted(ys) and not overlaps(list(boxes.values()))


def test_the_cells_share_the_room_evenly_whatever_the_classes_are_called(view):
    view.show_matrix(replace(MATRIX, classes=("a very long name of a class " * 3, "b")))
    QApplication.processEvents()
    for cell in cells(view):
        assert cell.size().toTuple() == approx(cells(view)[0].size().toTuple(), abs=1)
        assert cell.width() > 170 and cell.height() > 130
    assert box_in(cells(view)[3], view).right() == view.rect().right()


def test_a_cell_asks_for_room_for_four_lines(view):
    assert cells(view)[0].sizeHint().height() == 4 * view.fontMetrics().height() + 6


@pytest.mark.parametrize("place", range(4))
def test_a_click_asks_for_the_cells_rows(qtbot, view, place):
    with qtbot.waitSignal(view.chosen, timeout=100) as chosen:
        qtbot.mouseClick(cells(view)[place], LEFT)
    assert chosen.args == [CELLS[place].action]


def test_a_cell_has_its_name_then_its_count_then_its_share(view):
    cell = first_cell(view)
    name, share, count = words_of(cell)
    line = cell.fontMetrics().height()
    assert (name.text, count.text, share.text) == ("fraud, flagged (TP)", "31", "3%")
    assert [each.box.center().x() for each in (name, count, share)] == approx([90] * 3, abs=0.6)
    assert name.box.bottom() == approx(65 - 0.35 * line, abs=0.6)
    assert count.box.center().y() == approx(65 + 0.4 * line, abs=0.6)
    assert share.box.top() == approx(65 + 1.15 * line, abs=0.6)
    assert count.points == approx(1.55 * share.points)


def test_a_long_count_shrinks_to_its_cell(view):
    count = words_of(first_cell(view, width=110, count="123,456,789"))[-1]
    assert 0.8 * 110 < count.box.width() < 110


@pytest.mark.parametrize(
    ("lines", "widest", "name"),
    [
        (5, "fraud, flagged (TP)", "fraud, flagged (TP)"),
        (5, "fraud, flagged", "fraud, flagged (TP)"),
        (3.2, "fraud, flagged", "flagged (TP)"),
        (3.2, "flagged", "TP"),
        (12, "flag", "TP"),
    ],
)
def test_a_small_cell_keeps_the_end_of_its_name(view, lines, widest, name):
    measure = view.fontMetrics()
    cell = first_cell(view, measure.horizontalAdvance(widest) + 9, int(lines * measure.height()))
    assert words_of(cell)[0].text == name


@pytest.mark.parametrize("place", range(4))
def test_a_cell_is_tinted_by_its_kind_and_its_share(view, place):
    pixels = pixels_of(cells(view)[place])
    ground = "#{:02x}{:02x}{:02x}".format(*pixels[0, 0])
    color = theme.current()["good" if CELLS[place].is_right else "bad"]
    tint = theme.blend(ground, color, 0.09 + 0.2 * CELLS[place].shade)
    assert pixels[12, 12].tolist() == approx(tint.getRgb()[:3], abs=1)


@pytest.mark.parametrize(
    ("is_selected", "has_focus", "share"), [(False, False, 0), (True, False, 1), (False, True, 0.5)]
)
def test_an_outline_marks_the_selected_cell_and_dots_the_focus(
    qtbot, view, is_selected, has_focus, share
):
    cell = first_cell(view, is_selected=is_selected)
    if has_focus:
        view.activateWindow()
        cell.setFocus()
        qtbot.waitUntil(cell.hasFocus)
    outline = where(pixels_of(cell), theme.color("accent"))
    assert outline[1, 20:-20].mean() == approx(share, abs=0.2)
    if is_selected:
        assert box_around(outline) == [1, 179, 1, 129]


def test_long_classes_that_differ_at_the_end_stay_apart(view):
    classes = tuple(f"{'a very long name of a class ' * 3}{n}" for n in (1, 2))
    view.show_matrix(replace(MATRIX, classes=classes))
    ends = [each.text[-1] for each in words_of(view) if each.text.startswith("a very")]
    assert sorted(ends) == ["1", "2"]
