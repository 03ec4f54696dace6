import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.ui.panel.dock import PanelDock
from modelacc_gui.views.marks import Axis, Plot
from modelacc_gui.views.panel import Analysis, Cell, Choice, Grid, Panel, Slider, Toggle, as_options

FIRST_FEW = ["Recall", "Precision", "F1", "Accuracy", "ROC AUC", "Average precision"]
PLOT = Plot(Axis("", 0, 1), Axis("", 0, 1), ())
WORDS = Panel("Fine.", detail="Because.", footnote="Small print.")
CONTROLS = [
    Choice("None of one", ViewSettings.model, "a", ()),
    Choice("One of one", ViewSettings.model, "a", as_options("a")),
    Choice("One of two", ViewSettings.model, "a", as_options("ab")),
    Slider("Level", print, 0),
    Toggle("Seldom", ViewSettings.inspector, False, is_rare=True),
]
LAST_ENTRIES = ["Fill the Window, or Go Back", "Float", "Close"]


def docked(stage, panel=WORDS, controls=(), key="test"):
    analysis = Analysis(key, "Test", lambda *_: panel, lambda *_: list(controls))
    return stage.put(PanelDock(stage.engine, analysis, stage.window.exporter))


@pytest.fixture
def metrics(stage):
    return stage.put(PanelDock(stage.engine, METRICS_TABLE, stage.window.exporter))


@pytest.fixture
def presenting(monkeypatch):
    monkeypatch.setattr("modelacc_gui.ui.widgets.theme.is_presenting", lambda: True)


def listed(dock):
    return [row[0].text for row in dock.panel.grids[0].rows]


def entries(dock):
    dock.menu.aboutToShow.emit()
    return [each.text() for each in dock.menu.actions() if each.isVisible() and each.text()]


def labels(dock):
    shown = [each for each in dock.widget().findChildren(QLabel) if each.isVisible()]
    shown.sort(key=lambda each: each.mapTo(dock, each.rect().topLeft()).y())
    return {each.text(): each.property("look") for each in shown}


def test_six_metrics_are_listed_at_first(metrics):
    assert listed(metrics) == FIRST_FEW


def test_one_tick_lists_the_rest_after_them(stage, metrics):
    stage.press(Qt.Key.Key_Space, stage.widget("All metrics"))
    assert listed(metrics)[:6] == FIRST_FEW
    assert {"MCC", "Brier score"} < set(listed(metrics))


@pytest.mark.parametrize("metric", ["Accuracy", "MCC"])
def test_a_tick_in_the_menu_adds_or_removes_one_metric(stage, metrics, metric):
    stage.menu(metric, metrics.menu)
    assert set(listed(metrics)) == set(FIRST_FEW) ^ {metric}


def test_the_menu_ticks_the_metrics_on_show(metrics):
    entries(metrics)
    ticks = metrics.menu.actions()[0].menu().actions()
    assert {each.text() for each in ticks if each.isChecked()} == set(FIRST_FEW)


@pytest.mark.parametrize(
    ("key", "look"), [("a", "answer"), ("headline", "headline"), ("z", "answer")]
)
def test_the_answer_comes_first_and_largest(stage, key, look):
    found = list(labels(docked(stage, key=key)).items())
    assert found == [("Fine.", look), ("Because.", "muted"), ("Small print.", "muted")]


def test_a_picker_with_no_choice_is_left_out(stage):
    docked(stage, controls=CONTROLS)
    assert stage.controls() == ["One of two", "Level"]


def test_a_rare_control_is_shown_on_request_and_hidden_again(stage):
    docked(stage, controls=CONTROLS)
    stage.show_rare_controls("test")
    assert stage.has("Seldom")
    stage.show_rare_controls("test")
    assert not stage.has("Seldom")


def test_a_presentation_keeps_only_the_answer_and_the_sliders(stage, presenting):
    dock = docked(stage, controls=CONTROLS[:4])
    assert (stage.controls(), "Because." in labels(dock)) == (["Level"], False)
    stage.show_rare_controls("test")
    assert set(stage.controls()) == {"One of two", "Level"}


def test_controls_stay_when_there_is_no_answer(stage):
    def refuse(*_):
        raise Unavailable("Choose first.")

    analysis = Analysis("test", "Test", refuse, lambda *_: CONTROLS[2:3])
    dock = stage.put(PanelDock(stage.engine, analysis, stage.window.exporter))
    assert (stage.controls(), dock.panel) == (["One of two"], None)


@pytest.mark.parametrize(("plots", "names"), [(0, []), (1, ["Plot"]), (2, ["Plot 1", "Plot 2"])])
def test_the_menu_copies_and_saves_each_plot_and_table(stage, plots, names):
    panel = Panel(plots=(PLOT,) * plots, grids=(Grid(("n",), [], "R&D"),), behind=Grid(("n",), []))
    exports = [(f"Copy {name}", f"Save {name} As…") for name in (*names, "R&&D", "Table")]
    assert entries(docked(stage, panel)) == [*sum(exports, ()), *LAST_ENTRIES]


def test_a_table_is_copied_with_its_heading(stage):
    dock = docked(stage, Panel(grids=(Grid(("name", "n"), [[Cell("a"), Cell("b")]]),)))
    stage.menu("Copy Table", dock.menu)
    assert QApplication.clipboard().text().splitlines() == ["name\tn", "a\tb"]


@pytest.mark.parametrize(
    ("rows", "is_refused"), [(199_999, False), (200_000, False), (200_001, True)]
)
def test_too_many_rows_are_not_copied(stage, rows, is_refused):
    stage.window.exporter.copy_table(lambda _: [], rows)
    stage.settle()
    assert (len(stage.failures), stage.news) == (
        is_refused,
        ["Copied the table."] * (not is_refused),
    )


def test_a_dock_floats_over_the_middle_of_the_window_and_goes_back(stage):
    dock = docked(stage)
    stage.window.move(230, 170)
    stage.menu("Float", dock.menu)
    off_centre = dock.geometry().center() - stage.window.geometry().center()
    assert dock.isFloating() and off_centre.manhattanLength() <= 8 and dock.styleSheet()
    stage.menu("Dock", dock.menu)
    assert not dock.isFloating() and not dock.styleSheet()


def test_a_dock_of_another_page_does_no_work(stage):
    dock = PanelDock(stage.engine, METRICS_TABLE, stage.window.exporter)
    stage.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
    stage.settle()
    assert dock.isVisible() and dock.panel is None
