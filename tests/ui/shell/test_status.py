import pytest
from driver import LEFT
from PySide6.QtWidgets import QLabel, QProgressBar, QToolButton

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.jobs import Job
from modelacc_gui.ui.shell.status import StatusBar


@pytest.fixture
def engine(qapp):
    engine = MetricsEngine()
    yield engine
    engine.runner.jobs.clear()
    engine.runner.close()


def showing(qtbot, engine, *jobs):
    engine.runner.jobs.extend(jobs)
    bar = StatusBar(engine)
    qtbot.addWidget(bar)
    bar.show()
    return bar


def texts(bar, kind):
    return [each.text() for each in bar.findChildren(kind) if each.isVisible() and each.text()]


@pytest.mark.parametrize(("share", "most", "value"), [(0.37, 100, 37), (0, 100, 0), (-1, 0, 0)])
def test_the_first_job_shows_how_far_it_is_if_it_knows(qtbot, engine, share, most, value):
    jobs = [Job("Reading", "output", print, share), Job("Later", "output", print, 0.9)]
    bar = showing(qtbot, engine, Job("Checking", "quiet", print), *jobs)
    progress = bar.findChild(QProgressBar)
    assert (progress.minimum(), progress.maximum(), progress.value()) == (0, most, value)
    assert (texts(bar, QLabel), texts(bar, QToolButton)) == (["Reading…"], ["Cancel"])


def test_a_save_cannot_be_cancelled(qtbot, engine):
    bar = showing(qtbot, engine, Job("Saving", "saving", print))
    assert (texts(bar, QLabel), texts(bar, QToolButton)) == (["Saving…"], [])


def test_quiet_work_shows_nothing(qtbot, engine):
    bar = showing(qtbot, engine, Job("Checking", "quiet", print))
    assert not bar.findChild(QProgressBar).isVisible() and texts(bar, QToolButton) == []


def test_cancel_stops_the_work(qtbot, engine):
    job = Job("Reading", "output", print)
    bar = showing(qtbot, engine, job)
    qtbot.mouseClick(next(b for b in bar.findChildren(QToolButton) if b.text() == "Cancel"), LEFT)
    assert job.is_cancelled and not bar.findChild(QProgressBar).isVisible()


def test_one_row_left_out_is_a_click_away(app, write):
    app.open(write("actual,predicted\n1.5,1.2\n2.5,2.9\n4.5,4.4\n,3.3\n"))
    assert app.widget("Rows left out").text() == "1 left out"
    app.click("Rows left out")
    assert app.column("predicted") == ["3.3"]


def test_the_roles_give_way_before_the_count_of_rows(stage):
    stage.window.setStatusBar(bar := StatusBar(stage.engine))
    stage.window.resize(480, 100)
    stage.settle()
    rows, roles = (
        each for each in bar.findChildren(QLabel) if each.text().startswith(("8 rows", "task"))
    )
    assert rows.width() == rows.sizeHint().width() and 0 < roles.width() < roles.sizeHint().width()
