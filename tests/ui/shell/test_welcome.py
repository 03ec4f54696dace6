from unittest.mock import Mock

import pytest
from driver import LEFT
from painting import box_in, overlaps
from PySide6.QtWidgets import QApplication, QLabel, QPushButton
from pytest import approx
from support import SAMPLES as FOLDER

from modelacc_gui.ui.shell.welcome import SAMPLES, Welcome, sample_path

ROOM = (1366, 660)
"""What 1366x768 leaves, after a task bar, a title, the menus and the status bar."""


@pytest.fixture
def welcome(qtbot):
    session = Mock()
    page = Welcome(session, Mock(), Mock())
    page.session = session
    qtbot.addWidget(page)
    page.resize(*ROOM)
    page.show()
    QApplication.processEvents()
    return page


def by_text(welcome):
    parts = [*welcome.findChildren(QPushButton), *welcome.findChildren(QLabel)]
    return {part.text(): part for part in parts}


def test_every_sample_is_offered():
    assert {path.name for path in FOLDER.glob("*.csv")} <= {name for name, _, _ in SAMPLES}


def test_it_fits_a_small_screen(welcome):
    assert (welcome.horizontalScrollBar().maximum(), welcome.verticalScrollBar().maximum()) == (
        0,
        0,
    )
    assert not overlaps([box_in(part, welcome) for part in by_text(welcome).values()])


def test_each_sample_has_its_description_beside_it_in_two_even_columns(welcome):
    parts = by_text(welcome)
    places = []
    for _, title, about in SAMPLES:
        button, words = (box_in(parts[text], welcome) for text in (title, about))
        assert words.center().y() == button.center().y()
        assert 0 < words.left() - button.right() < 15
        places.append((button.x(), button.y()))
    lefts = [x for x, _ in places]
    assert places == sorted(places) and len(set(lefts)) == 2
    assert lefts.count(lefts[0]) - lefts.count(lefts[-1]) == len(SAMPLES) % 2


def test_it_is_centred(welcome):
    boxes = [box_in(part, welcome) for part in by_text(welcome).values()]
    left, right = min(box.left() for box in boxes), max(box.right() for box in boxes)
    assert left == approx(ROOM[0] - right, abs=2)


def test_a_click_opens_that_sample(qtbot, welcome):
    qtbot.mouseClick(by_text(welcome)["Loans"], LEFT)
    welcome.session.open_path.assert_called_once_with(sample_path("loans.csv"))


def test_it_does_not_scroll_sideways_at_twice_the_scale(welcome):
    welcome.resize(956, 430)
    QApplication.processEvents()
    assert welcome.horizontalScrollBar().maximum() == 0
