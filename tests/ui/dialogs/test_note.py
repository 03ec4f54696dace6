import pytest

from modelacc_gui.ui.dialogs.note import NoteDialog


@pytest.fixture
def ask(stage):
    """Opens the dialog. What it hands back arrives in `stage.written`."""
    stage.written = []

    def ask(title=None):
        dialog = NoteDialog(stage.window, "Test", "", title)
        dialog.written.connect(lambda *words: stage.written.append(words))
        dialog.open()
        stage.settle()
        return dialog

    return ask


def test_a_note_is_kept_without_its_margins(stage, ask):
    ask(" first ")
    stage.type("Note", "  looks wrong ", enter=False)
    stage.click("OK")
    assert stage.written == [("first", "looks wrong")]


def test_a_cancelled_note_is_not_kept(stage, ask):
    ask()
    stage.type("Note", "never mind", enter=False)
    stage.click("Cancel")
    assert stage.written == []


def test_a_bookmark_with_no_title_gets_one(stage, ask):
    ask("  ")
    stage.click("OK")
    assert stage.written == [("Untitled", "")]


@pytest.mark.parametrize(("title", "field"), [(None, "Note"), ("Finding 1", "Title")])
def test_typing_starts_in_the_first_field(stage, ask, title, field):
    assert ask(title).focusWidget().accessibleName() == field
    assert stage.has("Title") == bool(title) and stage.widget("Note").tabChangesFocus()
