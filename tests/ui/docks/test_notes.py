import pytest
from support import transactions


@pytest.fixture
def noted(app, write):
    app.open(write(transactions(200)))
    app.bookmark("first")
    app.note(6, "odd")
    app.menu("Show Bookmarks and Notes")
    return app


def entries(app):
    listed = app.widget("Bookmarks and notes", app.window.notes)
    return listed, [listed.item(row).text() for row in range(listed.count())]


def test_bookmarks_come_before_notes(noted):
    assert entries(noted)[1] == ["★ first", "⚑ T00006 (row 7)\nodd"]


def test_a_click_on_a_note_lists_its_row(noted):
    noted.click_row(entries(noted)[0], 1)
    assert noted.column("txn_id") == ["T00006"]


def test_only_the_chosen_entry_is_removed(noted):
    noted.click_row(entries(noted)[0], 1)
    noted.click("Remove", noted.window.notes)
    assert entries(noted)[1] == ["★ first"]


def test_an_edit_takes_the_place_of_its_entry(noted):
    noted.click("Edit…", noted.window.notes)
    noted.type("Title", "second", noted.dialog(), enter=False)
    noted.click("OK", noted.dialog())
    assert entries(noted)[1] == ["★ second", "⚑ T00006 (row 7)\nodd"]
