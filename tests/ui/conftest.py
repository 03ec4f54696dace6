import pytest
from driver import Driver
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from support import transactions

from modelacc_gui.ui.shell.main_window import MainWindow

_QUICK_ROUNDS = 100


@pytest.fixture
def launch(qtbot, tmp_path, collecting_by_hand, monkeypatch):
    """Opens windows that share preferences. Any unexpected failure in them fails the test."""
    monkeypatch.setattr("modelacc_gui.review.state.review.AUTOMATIC_ROUNDS", _QUICK_ROUNDS)
    drivers = []

    def launch():
        window = MainWindow(tmp_path / "preferences")
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        qtbot.waitActive(window).__exit__(None, None, None)
        drivers.append(Driver(qtbot, window))
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.window.close_without_asking()
        driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    assert not [text for driver in drivers for text in driver.failures if "went wrong" in text]


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def opened(app, write):
    app.open(write(transactions()))
    return app
