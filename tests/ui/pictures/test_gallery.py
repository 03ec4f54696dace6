import numpy as np
import polars as pl
import pytest
from driver import LEFT
from painting import box_around, overlaps, pixels_of, where, words_of
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from pytest import approx

from modelacc_gui.analyses.rows.row_view import RowView
from modelacc_gui.data.table import Table
from modelacc_gui.tasks.task import worded
from modelacc_gui.ui.pictures.gallery import Gallery
from modelacc_gui.ui.widgets import theme

SIZE = 20
TRUTHS = [f"c{n}" for n in range(SIZE)]
TABLE = Table(pl.DataFrame({"image": [f"{n}.png" for n in range(SIZE)], "truth": TRUTHS}))
ALWAYS_C18 = worded("Predicted", ("c18",), np.zeros_like)
ROWS = RowView(TABLE, SIZE, shown=np.arange(SIZE)[::-1], added=(ALWAYS_C18,))


@pytest.fixture
def gallery(qtbot):
    """Three pictures across, and two and a bit down."""
    gallery = Gallery()
    qtbot.addWidget(gallery)
    gallery.loader.picture = lambda path: "?"
    gallery.resize(400, 300)
    gallery.show_rows(ROWS, truth="truth", current=15)
    gallery.show()
    QApplication.processEvents()
    return gallery


def captions(gallery):
    return [each for each in words_of(gallery.viewport())[::-1] if each.text != "?"]


def test_pictures_fill_lines_from_the_top_left(gallery):
    down = 118 + gallery.fontMetrics().height()
    assert [gallery.box_of(n).getRect() for n in (0, 2, 3, 7)] == [
        (2, 2, 112, 112),
        (238, 2, 112, 112),
        (2, 2 + down, 112, 112),
        (120, 2 + 2 * down, 112, 112),
    ]


def test_a_caption_gives_the_truth_and_any_mistake(gallery):
    texts = [each.text for each in captions(gallery)]
    assert texts == ["c19 → c18", "c18", *(f"c{n} → c18" for n in range(17, 10, -1))]


def test_a_caption_stands_under_its_picture(gallery):
    boxes = [each.box for each in captions(gallery)]
    assert not overlaps(boxes)
    for number, box in enumerate(boxes):
        picture = gallery.box_of(number).toRectF()
        assert (box.center().x(), box.top()) == approx(
            (picture.center().x(), picture.bottom()), abs=0.6
        )


def test_scrolling_ends_with_the_last_line_whole(gallery):
    bar = gallery.verticalScrollBar()
    assert (bar.maximum(), bar.pageStep()) == (5, 2)
    bar.setValue(5)
    assert [each.text.split()[0] for each in captions(gallery)] == TRUTHS[4::-1]


def test_a_tiny_gallery_shows_one_picture_at_a_time(gallery):
    gallery.resize(90, 90)
    QApplication.processEvents()
    assert (gallery.verticalScrollBar().maximum(), len(captions(gallery))) == (SIZE - 1, 1)


def test_only_other_rows_scroll_back_to_the_top(gallery):
    bar = gallery.verticalScrollBar()
    bar.setValue(3)
    gallery.show_rows(ROWS, truth="truth", current=2)
    assert bar.value() == 3
    gallery.show_rows(RowView(TABLE, SIZE, added=ROWS.added), truth="truth")
    assert bar.value() == 0


def test_the_current_row_is_outlined(gallery):
    left, right, top, bottom = box_around(where(pixels_of(gallery), theme.color("accent")))
    box = gallery.box_of(4)
    assert (left, top, right - left, bottom - top) == (box.x() - 1, box.y() - 1, 115, 115)


def test_a_click_chooses_the_row_under_it_and_a_gap_none(qtbot, gallery):
    chosen = []
    gallery.chosen.connect(chosen.append)
    gallery.verticalScrollBar().setValue(2)
    for at in (gallery.box_of(4).center(), QPoint(117, 50)):
        qtbot.mouseClick(gallery.viewport(), LEFT, pos=at)
    assert chosen == [9]
