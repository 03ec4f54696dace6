import duckdb
import pytest
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from support import transactions

from modelacc_gui import evaluate_file, evaluate_table
from modelacc_gui.api.window import handed_over
from modelacc_gui.request.options import Options
from modelacc_gui.review.saved.handover import discard_handover
from modelacc_gui.ui.shell.file_open import FileOpenEvents


@pytest.mark.parametrize("keywords", [{}, {"threshold": 0.2}])
@pytest.mark.parametrize("is_remote", [False, True])
def test_a_review_of_a_frame_is_saved_with_its_data_beside_it(app, tmp_path, keywords, is_remote):
    frame = transactions(600)
    if is_remote:
        frame = duckdb.from_arrow(frame.to_arrow())
    handed = handed_over(frame, Options(**keywords))
    app.open(handed)
    app.bookmark("Agreed")
    app.menu("Save Review")
    app.pick_file(tmp_path / "kept.modelacc")
    app.menu("Save Review")
    discard_handover(str(handed))
    # Windows removes a folder only once the window has stopped watching it.
    app.bot.waitUntil(lambda: not handed.parent.exists())
    assert len(list(tmp_path.glob("kept-*.parquet"))) == 1
    reopened = evaluate_file(tmp_path / "kept.modelacc", bootstrap=0)
    assert reopened["models"] == evaluate_table(frame, **keywords)["models"]


def test_a_file_that_macos_sends_as_an_event_is_opened(app, write):
    FileOpenEvents(app.window, app.window.session.open_path)
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(write(transactions(100))))
    app.settle()
    assert len(app.review.data) == 100
