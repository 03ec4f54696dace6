import pytest

from modelacc_gui.engine.disk_watch import DiskWatch


@pytest.fixture
def watched(qapp, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("first")
    watch = DiskWatch(qapp)
    watch.watch([str(path), ""])
    yield watch, path
    watch.watch([])


def test_a_file_is_still_watched_after_it_was_replaced(watched, qtbot, tmp_path):
    watch, path = watched
    for text in ("second", "third"):
        (tmp_path / "draft").write_text(text)
        with qtbot.waitSignal(watch.changed) as signal:
            (tmp_path / "draft").replace(path)
        assert signal.args == ["t.csv", True]


def test_a_file_that_comes_back_is_announced(watched, qtbot):
    watch, path = watched
    with qtbot.waitSignal(watch.changed) as gone:
        path.unlink()
    with qtbot.waitSignal(watch.changed, check_params_cb=lambda _, exists: exists) as back:
        path.write_text("again")
    assert (gone.args, back.args) == (["t.csv", False], ["t.csv", True])
