import pytest
from driver import Driver
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMainWindow
from reviews import reviewing
from support import transactions

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.preferences import Preferences
from modelacc_gui.engine.session import Session
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.shell.main_window import MainWindow
from modelacc_gui.ui.widgets import theme

_QUICK_ROUNDS = 100


@pytest.fixture
def launch(qtbot, tmp_path, collecting_by_hand, monkeypatch):
    """Opens windows that share preferences. Any unexpected failure in them fails the test."""
    monkeypatch.setattr("modelacc_gui.review.state.review.AUTOMATIC_ROUNDS", _QUICK_ROUNDS)
    drivers = []

    def launch():
        window = MainWindow(Session(MetricsEngine(), Preferences(tmp_path / "preferences")))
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


@pytest.fixture(scope="session")
def eight_cases():
    return reviewing()


@pytest.fixture
def stage(qtbot, tmp_path, collecting_by_hand, eight_cases):
    """An empty window over a review of eight cases, for the tests of one part at a time."""
    theme.apply("light")
    window = QMainWindow()
    window.engine = MetricsEngine(window)
    window.session = Session(window.engine, Preferences(tmp_path / "preferences"))
    window.exporter = Exporter(window.engine, window)
    window.engine.open(eight_cases)
    window.resize(1000, 700)
    window.show()
    stage = Driver(qtbot, window)
    yield stage
    window.engine.runner.close()
    window.session.autosave.close()
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [text for text in stage.failures if "went wrong" in text]
