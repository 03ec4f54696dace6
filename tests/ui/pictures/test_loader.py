from pathlib import Path

import pytest
from painting import box_around, pixels_of, where, words_of
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget
from pytest import approx

from modelacc_gui.ui.pictures import loader
from modelacc_gui.ui.pictures.loader import PictureLoader, paint_picture, read_picture

pytestmark = pytest.mark.usefixtures("qapp", "collecting_by_hand")


def red(width, height):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor("red"))
    return image


@pytest.fixture
def saved(tmp_path):
    def saved(name="a.png", width=40, height=10, kind="png"):
        assert red(width, height).save(str(tmp_path / name), kind)
        return str(tmp_path / name)

    return saved


@pytest.mark.parametrize(
    ("size", "scaled"), [((40, 10), (20, 5)), ((5, 10), (10, 20)), ((900, 1), (20, 1))]
)
def test_a_picture_is_read_at_the_size_that_is_shown(saved, size, scaled):
    assert read_picture(saved("a.png", *size), 20).size().toTuple() == scaled


def test_a_picture_is_known_by_its_content(saved):
    assert isinstance(read_picture(saved("really-a-png.jpg"), 20), QImage)


def test_an_unusual_format_is_not_decoded(saved):
    assert read_picture(saved("a.png", kind="ppm"), 20) == "Damaged"


@pytest.mark.parametrize(("most", "is_read"), [(400, True), (399, False)])
def test_too_many_pixels_are_refused(saved, monkeypatch, most, is_read):
    monkeypatch.setattr(loader, "_MOST_PIXELS", most)
    assert (read_picture(saved(), 20) != "Too large") == is_read


@pytest.mark.parametrize(("size", "is_read"), [(64 * 2**20, True), (64 * 2**20 + 1, False)])
def test_too_large_a_file_is_refused(saved, size, is_read):
    with Path(path := saved()).open("r+b") as file:
        file.truncate(size)
    assert (read_picture(path, 20) != "Too large") == is_read


@pytest.fixture
def pictures(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    yield PictureLoader(20, parent)


def load(qtbot, pictures, path):
    with qtbot.waitSignal(pictures.loaded):
        assert pictures.picture(path) == "…"


def test_the_picture_that_was_seen_longest_ago_makes_room(qtbot, pictures, saved, monkeypatch):
    monkeypatch.setattr(loader, "_CACHE_BYTES", 3 * 4 * 20 * 20)
    first, second, third, fourth = (saved(f"{n}.png") for n in range(4))
    for path in (first, second, third):
        load(qtbot, pictures, path)
    pictures.picture(first)
    load(qtbot, pictures, fourth)
    assert len(pictures) == 3
    assert all(isinstance(pictures.picture(path), QImage) for path in (first, third, fourth))


def test_the_newest_request_is_read_next_and_each_only_once(qtbot, pictures, monkeypatch):
    read = []
    monkeypatch.setattr(loader, "read_picture", lambda path, _: read.append(path) or path)
    for path in "abcdb":
        pictures.picture(path)
    qtbot.waitUntil(lambda: len(pictures) == 4)
    assert read == list("adcb")


def test_a_picture_that_arrives_for_a_closed_file_is_dropped(qtbot, pictures, saved):
    with qtbot.waitSignal(pictures.loaded):
        pictures.picture(saved())
        pictures.forget()
    assert len(pictures) == 0


class Canvas(QWidget):
    def __init__(self, picture):
        super().__init__()
        self.picture = picture
        self.resize(200, 200)

    def paintEvent(self, event):
        with QPainter(self) as painter:
            paint_picture(painter, QRect(20, 30, 100, 120), self.picture)


def test_a_picture_is_centred_in_its_box_and_keeps_its_shape():
    assert box_around(where(pixels_of(Canvas(red(40, 16))), "red")) == [20, 120, 70, 110]


def test_the_reason_for_no_picture_wraps_in_the_middle_of_its_box():
    (words,) = words_of(Canvas("Not a file on this machine"))
    assert words.box.width() <= 100 and words.box.center().toTuple() == approx((70, 90), abs=0.6)
