import pytest
from driver import CTRL, LEFT
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QApplication, QLabel
from reviews import CASES, reviewing

from modelacc_gui.analyses.rows.inspector import Relabel, Step
from modelacc_gui.review.state.settings import TableSettings, ViewSettings
from modelacc_gui.ui.table.pane import TablePane

IDS = CASES["case_id"]
ADD_ROW = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows


@pytest.fixture
def pane(stage):
    return stage.put(TablePane(stage.window.session, stage.window.exporter))


@pytest.fixture
def paged(stage, monkeypatch):
    """In parts of three rows, with the second on show."""
    monkeypatch.setattr("modelacc_gui.ui.table.model.MOST_ROWS", 3)
    pane = stage.put(TablePane(stage.window.session, stage.window.exporter))
    stage.choose("Part of a very long table", "4 to 6")
    return pane


def count_line(pane):
    return next(each.text() for each in pane.findChildren(QLabel) if each.isVisible())


def select(pane, *rows):
    for row in rows:
        pane.view.selectionModel().select(pane.model.index(row, 0), ADD_ROW)


def copied_ids(stage):
    stage.press(Qt.Key.Key_C, stage.table, CTRL)
    return [line.split("\t")[0] for line in QApplication.clipboard().text().splitlines()[1:]]


def click_heading(stage, pane, name):
    header = pane.view.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(pane.model.names.index(name)) + 15)
    stage.bot.mouseClick(header.viewport(), LEFT, pos=at)
    stage.settle()


def note(stage, pane, text, *rows):
    pane.view.clearSelection()
    select(pane, *rows)
    pane.add_note()
    stage.widget("Note", stage.dialog()).setPlainText(text)
    stage.click("OK", stage.dialog())


def notes(stage):
    return [(each.row, each.note, each.label) for each in stage.review.row_notes]


def test_it_counts_all_the_rows_or_some(stage, pane):
    assert count_line(pane) == "8 rows"
    stage.choose("Rows in the table", "All mistakes")
    assert count_line(pane) == "2 of 8"


def test_it_counts_graded_items_as_items(stage, pane):
    stage.hold(reviewing({"item_id": ["a", "b", "c"], "correct": [1, 0, 1]}, task="graded"))
    assert count_line(pane) == "3 items"


def test_a_heading_sorts_up_then_down_then_not_at_all(stage, pane):
    header = pane.view.horizontalHeader()
    seen = []
    for _ in range(3):
        click_heading(stage, pane, "case_id")
        seen.append(
            (stage.column("case_id"), header.sortIndicatorSection(), header.sortIndicatorOrder())
        )
    assert seen == [
        (sorted(IDS), 0, Qt.SortOrder.AscendingOrder),
        (sorted(IDS, reverse=True), 0, Qt.SortOrder.DescendingOrder),
        (IDS, -1, Qt.SortOrder.AscendingOrder),
    ]
    assert header.isSortIndicatorShown()


@pytest.mark.parametrize(("first", "second"), [("case_id", "y_true"), ("y_true", "case_id")])
def test_another_heading_starts_by_sorting_up(stage, pane, first, second):
    for name in (first, first, second):
        click_heading(stage, pane, name)
    assert stage.column(second) == sorted(map(str, CASES[second]))


def test_the_key_sorts_by_the_current_column_if_there_is_one(stage, pane):
    pane.view.setFocus()
    pane.view.selectionModel().clear()
    stage.press(Qt.Key.Key_S, pane.view)
    assert stage.review.settings.table.sort_by is None
    pane.view.setCurrentIndex(pane.model.index(0, 1))
    stage.press(Qt.Key.Key_S, pane.view)
    assert stage.review.settings.table.sort_by == pane.model.names[1]


@pytest.mark.parametrize(
    ("rows", "ids"), [((), IDS), ((5, 2, 3), ["k9", "k4", "k8"]), ((0,), ["k7"])]
)
def test_it_copies_the_selected_rows_or_else_all(stage, pane, rows, ids):
    pane.view.setFocus()
    select(pane, *rows)
    assert copied_ids(stage) == ids


def test_a_short_table_has_no_parts(stage, pane):
    assert not stage.has("Part of a very long table")


def test_a_long_table_lists_its_parts(stage, paged):
    parts = stage.widget("Part of a very long table")
    assert [parts.itemText(n) for n in range(parts.count())] == ["1 to 3", "4 to 6", "7 to 8"]
    assert stage.column("case_id") == IDS[3:6]


def test_two_parts_are_offered(stage, monkeypatch):
    monkeypatch.setattr("modelacc_gui.ui.table.model.MOST_ROWS", 4)
    stage.put(TablePane(stage.window.session, stage.window.exporter))
    assert stage.widget("Part of a very long table").count() == 2


def test_a_click_in_a_later_part_means_its_own_row(stage, paged):
    stage.click_row(paged.view, 1)
    assert (stage.review.settings.table.current, copied_ids(stage)) == (4, ["k1"])


@pytest.mark.parametrize(("row", "first", "shown"), [(7, 6, 1), (0, 0, 0), (5, 3, 2)])
def test_a_row_chosen_elsewhere_is_turned_to(stage, paged, row, first, shown):
    stage.change(TableSettings.current.to(row))
    current = paged.view.currentIndex()
    assert (paged.model.first_row, current.row(), current.column()) == (first, shown, 0)


@pytest.mark.parametrize(
    ("current", "step", "reached"),
    [
        (None, 1, 1),
        (None, 0, 0),
        (0, 1, 1),
        (3, 1, 4),
        (3, -1, 2),
        (0, -1, 0),
        (7, 1, 7),
        (5, 9, 7),
    ],
)
def test_a_step_stays_within_the_rows(stage, pane, current, step, reached):
    stage.change(TableSettings.current.to(current))
    stage.engine.act(Step(step))
    assert stage.review.settings.table.current == reached


@pytest.mark.parametrize(("label", "reached"), [("1", 3), (None, 2)])
def test_a_checked_label_moves_on_and_a_withdrawn_one_stays(stage, pane, label, reached):
    stage.engine.act(Relabel(2, label))
    assert stage.review.settings.table.current == reached


@pytest.mark.parametrize(("key", "label"), [(Qt.Key.Key_K, "0"), (Qt.Key.Key_C, "1")])
def test_one_key_keeps_a_label_and_another_corrects_it(stage, pane, key, label):
    stage.click_row(pane.view, 2)
    stage.press(key, pane.view)
    assert notes(stage) == [(2, "", label)]


def test_a_search_waits_for_a_pause_in_the_typing(stage, pane):
    stage.bot.keyClicks(pane.search, " north ")
    stage.engine.change(ViewSettings.model.to("score_b"))
    assert (pane.search.text(), pane.model.rowCount()) == (" north ", 8)
    stage.bot.waitUntil(lambda: pane.model.rowCount() == 2)
    assert pane.search.text() == " north "


@pytest.mark.parametrize("words", ["east", "south"])
def test_the_field_shows_a_search_that_was_set_elsewhere(stage, pane, words):
    stage.change(TableSettings.search.to("north"))
    stage.change(TableSettings.search.to(words))
    assert pane.search.text() == words


def test_finding_unfolds_the_rows_but_keeps_those_on_show(stage, pane):
    stage.choose("Rows in the table", "All mistakes")
    pane.begin_search()
    assert stage.review.settings.table.selection.kind == "wrong"
    stage.change(ViewSettings.workspace.to("compare") | TableSettings.selection.to(None))
    pane.begin_search()
    assert stage.review.settings.table.selection.kind == "all"


@pytest.mark.parametrize(("page", "opens"), [("threshold", True), ("rows", False)])
def test_a_double_click_opens_the_inspector_where_there_is_none(stage, pane, page, opens):
    stage.change(ViewSettings.workspace.to(page))
    stage.click_row(pane.view, 0)
    cell = pane.view.visualRect(pane.model.index(0, 0)).center()
    stage.bot.mouseDClick(pane.view.viewport(), LEFT, pos=cell)
    assert stage.review.settings.view.inspector is opens


def test_a_width_that_the_user_set_outlasts_other_rows(stage, pane):
    assert pane.view.columnWidth(0) < 90
    pane.view.setColumnWidth(0, 222)
    stage.choose("Rows in the table", "All mistakes")
    assert pane.view.columnWidth(0) == 222


def test_a_new_note_takes_the_place_of_the_last_on_its_row_alone(stage, pane):
    note(stage, pane, "odd", 1, 4)
    note(stage, pane, "other", 6)
    note(stage, pane, "mended", 4)
    assert notes(stage) == [(1, "odd", None), (6, "other", None), (4, "mended", None)]


def test_a_note_leaves_a_checked_label_as_it_is(stage, pane):
    stage.engine.act(Relabel(1, "1"))
    note(stage, pane, "odd", 1)
    assert notes(stage) == [(1, "", "1"), (1, "odd", None)]


def test_the_note_dialog_starts_from_what_was_written(stage, pane):
    note(stage, pane, "odd", 1, 4)
    note(stage, pane, "other", 6)
    select(pane, 1, 4)
    pane.add_note()
    assert stage.widget("Note", stage.dialog()).toPlainText() == "odd\nother"
    assert stage.dialog().windowTitle() == "Flag 3 rows"


@pytest.mark.parametrize(("rows", "is_refused"), [((), True), ((1, 2), False), ((1, 2, 3), True)])
def test_a_note_needs_some_rows_and_not_too_many(stage, pane, monkeypatch, rows, is_refused):
    monkeypatch.setattr("modelacc_gui.ui.table.pane._MOST_NOTED_AT_ONCE", 2)
    select(pane, *rows)
    pane.add_note()
    assert stage.news == ["First select from 1 to 2 rows of predictions."] * is_refused
