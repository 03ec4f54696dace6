import pytest
from driver import LEFT
from PySide6.QtWidgets import QDialog, QLabel, QToolButton, QWidget

from modelacc_gui.errors import Caution, Command, Remedy
from modelacc_gui.ui.dialogs.cautions import show_cautions


def test_what_was_assumed_in_reading_is_listed(app, write):
    app.open(write("actual,predicted\n1.5,1.2\n2.5,2.9\n4.5,4.4\n,3.3\n"))
    app.click("Cautions")
    assert any("'actual'" in label.text() for label in app.dialog().findChildren(QLabel))


@pytest.fixture
def parent(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    yield parent
    for dialog in parent.findChildren(QDialog):
        dialog.close()


@pytest.mark.parametrize(("count", "height"), [(1, 166), (3, 278), (20, 480)])
def test_the_list_grows_with_the_warnings_up_to_a_limit(parent, count, height):
    show_cautions(parent, [Caution(f"warning {n}") for n in range(count)], print)
    assert parent.findChild(QDialog).height() == height


def test_a_remedy_closes_the_list_and_acts(qtbot, parent):
    acted = []
    show_cautions(parent, [Caution("one"), Caution("two", Remedy(""))], acted.append)
    dialog = parent.findChild(QDialog)
    qtbot.mouseClick(dialog.findChild(QToolButton), LEFT)
    assert acted == [Command("columns")] and not dialog.isVisible()
