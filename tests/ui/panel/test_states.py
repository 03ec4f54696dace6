import pytest
from driver import LEFT
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from modelacc_gui.errors import Caution, Command, Remedy
from modelacc_gui.ui.panel.states import StateView


class Watcher(QObject):
    ready = Signal()
    busy = Signal(str)
    unavailable = Signal(object)


@pytest.fixture
def watcher():
    return Watcher()


@pytest.fixture
def view(qtbot, watcher):
    view = StateView(QWidget())
    qtbot.addWidget(view)
    view.follow(watcher)
    view.resize(300, 200)
    view.show()
    return view


def test_a_reason_covers_the_view_until_there_is_an_answer(view, watcher):
    watcher.unavailable.emit(Caution("no row is in view"))
    assert (view.cover.text(), view.cover.isVisible()) == ("No row is in view", True)
    assert not view.findChild(QPushButton).isVisible()
    watcher.ready.emit()
    assert not view.cover.isVisible()


def test_a_remedy_is_a_button(qtbot, view, watcher):
    watcher.unavailable.emit(Caution("No truth.", Remedy("")))
    QApplication.processEvents()
    with qtbot.waitSignal(view.acted, timeout=100) as acted:
        qtbot.mouseClick(view.findChild(QPushButton), LEFT)
    assert acted.args == [Command("columns")] and view.findChild(QPushButton).isVisible()


def test_work_covers_the_view_only_after_a_moment(qtbot, view, watcher):
    watcher.busy.emit("Counting")
    assert (view.state, view.cover.isVisible()) == ("busy", False)
    qtbot.waitUntil(view.cover.isVisible)
    assert view.cover.text() == "Counting…"
