import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextTable
from reviews import reviewing
from support import transactions

from modelacc_gui.analyses.rows.inspector import Step
from modelacc_gui.review.state.settings import TableSettings, ViewSettings
from modelacc_gui.ui.docks.inspector import InspectorDock
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel

FRAME = transactions(400)
ANSWERS = Grid(
    ("old", "new", "best"),
    [[Cell("4", color="bad"), Cell("5"), Cell("<b>6</b>", color="good")], [Cell("a")] * 3],
)


def inspecting(stage, cells, side_by_side=None):
    behind = Grid(("Column", "Row"), [[Cell(name), Cell(text)] for name, text in cells.items()])
    panel = Panel(behind=behind, side_by_side=side_by_side)
    analysis = Analysis("inspector", "Row", lambda *_: panel)
    return stage.put(InspectorDock(stage.engine, analysis, stage.window.exporter))


def tables_in(dock):
    return [f for f in dock.text.document().rootFrame().childFrames() if isinstance(f, QTextTable)]


def inspected(app):
    return {name.text: cell.text for name, cell in app.dock("inspector").panel.behind.rows}


def test_it_leaves_a_row_that_the_table_no_longer_lists(app, write):
    app.open(write(FRAME))
    app.go_to("Errors", "Rows")
    app.click_row(app.table, 2)
    app.choose("Rows in the table", "All right")
    app.click_row(app.table, 1)
    wanted = app.column("txn_id")[5]
    app.type("Search the table", wanted, enter=False)
    app.bot.waitUntil(lambda: app.table.model().rowCount() == 1)
    app.settle()
    assert inspected(app)["txn_id"] == wanted


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("x" * 39, "a:  {}\nb:  2\n"),
        ("x" * 40, "a:\n{}\n\nb:  2\n"),
        ("x" * 41, "a:\n{}\n\nb:  2\n"),
        ("two\nlines", "a:\n{}\n\nb:  2\n"),
    ],
)
def test_a_long_cell_stands_under_its_name(stage, cell, written):
    dock = inspecting(stage, {"a": cell, "b": "2"})
    assert dock.text.toPlainText() == written.format(cell)
    assert dock.text.isReadOnly() and dock.text.tabChangesFocus() and not dock.picture.isVisible()


def test_the_answers_stand_between_the_question_and_the_other_cells(stage):
    dock = inspecting(stage, {"question": "2 + 4?", "topic": "sums", "n": "3"}, ANSWERS)
    assert dock.text.toPlainText().splitlines() == [
        "question:  2 + 4?",
        *("old", "new", "best", "4", "5", "<b>6</b>", "a", "a", "a"),
        *("topic:  sums", "n:  3"),
    ]


def test_the_answers_share_the_width_alike(stage):
    (table,) = tables_in(inspecting(stage, {"question": "?"}, ANSWERS))
    widths = [each.rawValue() for each in table.format().columnWidthConstraints()]
    assert (widths, table.format().border()) == (pytest.approx([100 / 3] * 3), 0)


def test_a_right_answer_is_marked_by_more_than_its_colour(stage):
    (table,) = tables_in(inspecting(stage, {"question": "?"}, ANSWERS))
    looks = [table.cellAt(1, column).lastCursorPosition().charFormat() for column in range(3)]
    assert [each.fontWeight() == QFont.Weight.DemiBold for each in looks] == [False, False, True]
    assert [each.foreground().color() for each in looks[::2]] == [
        theme.color("bad"),
        theme.color("good"),
    ]


def test_the_same_row_keeps_what_is_selected_in_it(stage):
    dock = inspecting(stage, {"a": "1"})
    dock.text.selectAll()
    stage.change(TableSettings.sort_by.to("amount"))
    assert dock.text.textCursor().hasSelection()


def test_a_picture_gets_room_of_its_own(stage):
    stage.hold(reviewing({"image": ["a.png", "b.png"], "y_true": [0, 1], "score": [0.2, 0.7]}))
    dock = inspecting(stage, {"image": "a.png"})
    assert dock.picture.isVisible()
    assert dock.picture.height() == 11 * dock.fontMetrics().height()


@pytest.mark.parametrize(("key", "rows"), [("Up", -1), ("Left", -1), ("Down", 1), ("Right", 1)])
def test_an_arrow_asks_for_the_next_row(stage, key, rows):
    dock = inspecting(stage, {"a": "1"})
    stage.engine.asked_for.connect((asked := []).append)
    dock.text.setFocus()
    stage.press(Qt.Key[f"Key_{key}"], dock.text)
    assert asked == [Step(rows)]


@pytest.mark.parametrize("was_asked_for", [True, False])
def test_closing_one_that_was_asked_for_only_withdraws_the_wish(stage, was_asked_for):
    dock = inspecting(stage, {"a": "1"})
    stage.change(ViewSettings.inspector.to(was_asked_for))
    dock.close()
    assert (stage.review.settings.view.inspector, dock.isVisible()) == (False, was_asked_for)
