import pytest
from PySide6.QtWidgets import QSizePolicy, QWidget

from modelacc_gui.ui.widgets.flow import FlowLayout


@pytest.fixture
def laid_out(qtbot):
    def laid_out(widths, room, hidden=(), expanding=()):
        parent = QWidget()
        qtbot.addWidget(parent)
        flow = FlowLayout(parent)
        children = [QWidget() for _ in widths]
        for place, (child, width) in enumerate(zip(children, widths, strict=True)):
            child.setMinimumSize(width, 20)
            flow.addWidget(child)
            if place in hidden:
                child.hide()
            if place in expanding:
                child.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        parent.setFixedWidth(room)
        parent.show()
        boxes = [child.geometry().getRect() for child in children if child.isVisible()]
        return boxes, flow.heightForWidth(room)

    return laid_out


def test_what_does_not_fit_goes_to_the_next_line(laid_out):
    assert laid_out([50, 42, 30], 100) == ([(0, 0, 50, 20), (58, 0, 42, 20), (0, 24, 30, 20)], 44)


def test_a_hidden_widget_takes_no_room(laid_out):
    assert laid_out([50, 90, 30], 100, hidden=[1]) == ([(0, 0, 50, 20), (58, 0, 30, 20)], 20)


def test_an_expanding_widget_takes_the_rest_of_its_line(laid_out):
    assert laid_out([20, 30], 100, expanding=[1])[0][1] == (28, 0, 72, 20)


def test_nothing_has_no_height(laid_out):
    assert laid_out([], 100) == ([], 0)


def test_each_further_line_is_as_far_down(laid_out):
    boxes, height = laid_out([60, 33, 70, 30, 20, 25], 100)
    assert [box[:2] for box in boxes] == [(0, 0), (0, 24), (0, 48), (0, 72), (38, 72), (66, 72)]
    assert height == 92


def test_a_widget_wider_than_the_line_starts_it(laid_out):
    assert [box[:2] for box in laid_out([150, 20], 100)[0]] == [(0, 0), (0, 24)]


def test_there_is_no_item_beyond_either_end(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    flow = FlowLayout(parent)
    children = [QWidget(), QWidget()]
    for child in children:
        flow.addWidget(child)
    assert [flow.itemAt(-1), flow.itemAt(2), flow.takeAt(-1), flow.takeAt(2)] == [None] * 4
    assert [flow.takeAt(0).widget(), flow.itemAt(0).widget()] == children
