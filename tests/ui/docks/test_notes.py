import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from modelacc_gui.records import replace
from modelacc_gui.review.saved.row_notes import note_on
from modelacc_gui.review.state.records import RowNote
from modelacc_gui.review.state.settings import (
    Bookmark,
    ChooseSettings,
    TableSettings,
    ViewSettings,
)
from modelacc_gui.ui.docks.notes import NotesDock

ENTRIES = ["★ first\nlook", "★ second", "⚑ k3 (row 7)\nodd"]


@pytest.fixture
def dock(stage):
    return stage.put(NotesDock(stage.window.session))


@pytest.fixture
def noted(stage, dock):
    review = stage.review
    on_b = review.changed(
        ViewSettings.model.to("score_b") | ChooseSettings.complexities.to({"score_a": 1, "x": 5})
    )
    marks = (Bookmark("first", "look", review.settings), Bookmark("second", "", on_b.settings))
    stage.engine.edit(replace(review, bookmarks=marks, row_notes=(note_on(review.data, 6, "odd"),)))
    return stage


def listed(stage):
    return stage.widget("Bookmarks and notes")


def entries(stage):
    return [listed(stage).item(row).text() for row in range(listed(stage).count())]


def rewrite(stage, text):
    stage.widget("Note", stage.dialog()).setPlainText(text)
    stage.click("OK", stage.dialog())


def test_bookmarks_come_before_notes(noted):
    assert entries(noted) == ENTRIES


def test_a_note_with_no_id_or_row_is_known_by_its_first_cells(stage, dock):
    lost = RowNote(None, "gone", cells=dict(zip("abcde", "12345", strict=True)))
    stage.engine.edit(replace(stage.review, row_notes=(lost,)))
    stage.click_row(listed(stage), 0)
    assert entries(stage) == ["⚑ 1, 2, 3, 4 (no longer in the data)\ngone"]
    assert stage.review.settings.table.selection is None


def test_a_hint_stands_only_while_there_is_nothing(noted, dock):
    assert not dock.findChild(QLabel).isVisible()
    noted.engine.undo()
    assert dock.findChild(QLabel).isVisible()


def test_a_click_on_a_note_lists_the_noted_rows_whatever_was_sought(noted):
    noted.change(TableSettings.search.to("north"))
    noted.click_row(listed(noted), 2)
    table = noted.review.settings.table
    assert (table.selection.kind, table.search) == ("noted", "")


def test_a_bookmark_brings_back_its_view_but_not_older_complexities(noted):
    noted.change(ChooseSettings.complexities.to({"score_a": 3}))
    listed(noted).setCurrentRow(1)
    noted.press(Qt.Key.Key_Return, listed(noted))
    assert noted.review.model == "score_b"
    assert noted.review.settings.choose.complexities == {"score_a": 3, "x": 5}


@pytest.mark.parametrize(("place", "then"), [(0, 0), (1, 1), (2, 1)])
def test_only_the_chosen_entry_is_removed(noted, place, then):
    listed(noted).setCurrentRow(place)
    noted.click("Remove")
    assert entries(noted) == ENTRIES[:place] + ENTRIES[place + 1 :]
    assert listed(noted).currentRow() == then


@pytest.mark.parametrize(
    ("place", "text"), [(0, "★ first\nnew"), (1, "★ second\nnew"), (2, "⚑ k3 (row 7)\nnew")]
)
def test_an_edit_takes_the_place_of_its_entry(noted, place, text):
    listed(noted).setCurrentRow(place)
    noted.click("Edit…")
    rewrite(noted, "new")
    assert entries(noted) == [*ENTRIES[:place], text, *ENTRIES[place + 1 :]]


@pytest.mark.parametrize(
    ("place", "text"), [(0, "★ first\nnew"), (2, "⚑ k3 (no longer in the data)\nnew")]
)
def test_an_edit_outlives_an_entry_that_went_meanwhile(noted, place, text):
    listed(noted).setCurrentRow(place)
    noted.click("Edit…")
    noted.engine.undo()
    rewrite(noted, "new")
    assert entries(noted) == [text]


def test_nothing_cannot_be_edited(stage, dock):
    stage.click("Edit…")
    assert not stage.has("Note")


def test_bookmarks_are_numbered_until_they_are_named(noted):
    for _ in range(2):
        noted.click("Bookmark…")
        noted.click("OK", noted.dialog())
    assert entries(noted)[2:4] == ["★ Finding 3", "★ Finding 4"]


def test_a_hidden_list_comes_up_afloat_in_the_middle_of_the_window(stage, dock):
    stage.window.move(130, 70)
    dock.hide()
    dock.pop_up()
    window = stage.window.geometry()
    assert dock.isFloating() and window.contains(dock.geometry())
    assert dock.x() == pytest.approx(window.center().x(), abs=25)
    dock.close()


def test_a_docked_list_stays_docked(dock):
    dock.pop_up()
    assert not dock.isFloating()
