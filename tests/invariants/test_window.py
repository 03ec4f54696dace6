"""The real window shows the figures that Python gives, for every task."""

import pytest
from PySide6.QtWidgets import QTableView
from task_tables import TABLES
from ui.conftest import app, launch  # noqa: F401

from modelacc_gui import evaluate_file
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.state.settings import FigureSettings, ViewSettings
from modelacc_gui.tasks.scoring import TASKS
from modelacc_gui.views.formatting import number


@pytest.mark.parametrize("task", TASKS)
def test_the_window_opens_a_saved_review_on_the_figures_of_the_json(app, tmp_path, task):  # noqa: F811
    review = TABLES[task]().review(tmp_path / "table.csv", where="region!=north", beta=2)
    path = tmp_path / "review.modelacc"
    keys = TASKS[task].metrics_for(review.data)
    view = ViewSettings.model.to("good") | FigureSettings.listed.to(tuple(keys))
    storage.save(Asker(), review.changed(view), path)
    _, good = evaluate_file(path)["models"]

    app.open(path)

    table = app.dock("metrics").findChild(QTableView).model()
    shown = {table.index(n, 0).data(): table.index(n, 1).data() for n in range(table.rowCount())}
    expected = {review.metric(key).label: number(good[at_depth(key, review.depth)]) for key in keys}
    assert shown == expected
