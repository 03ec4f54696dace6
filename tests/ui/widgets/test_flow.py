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
