import pytest
from PySide6.QtGui import QFont, QFontMetrics

from modelacc_gui.ui.plots.axes import NamedAxis
from modelacc_gui.views.marks import Axis

pytestmark = pytest.mark.usefixtures("qapp", "collecting_by_hand")


def ticks(axis, side, lines):
    """The texts on an axis that is so many lines of text long."""
    item = NamedAxis(side)
    item.show_axis(axis, QFont(), 400)
    ((_, places),) = item.tickValues(axis.low, axis.high, lines * QFontMetrics(QFont()).height())
    return item.tickStrings(places, 1, 1)


@pytest.mark.parametrize(
    ("low", "high", "side", "texts"),
    [
        (0, 1, "bottom", ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]),
        (0.5, 3.5e6, "bottom", ["1,000,000", "2,000,000", "3,000,000"]),
        (-0.012, 0.012, "bottom", ["−0.010", "−0.005", "0.000", "0.005", "0.010"]),
        (3, 37, "left", ["5", "10", "15", "20", "25", "30", "35"]),
        (0.5e-8, 4.5e-8, "bottom", ["0.00000002", "0.00000004"]),
    ],
)
def test_numbers_are_round_and_written_out(low, high, side, texts):
    assert ticks(Axis("", low, high), side, 20) == texts


def test_names_that_would_overlap_are_thinned():
    assert ticks(Axis.of_names(list("abcdefgh")), "left", 4) == ["a", "c", "e", "g"]


def test_long_names_that_differ_at_the_end_stay_apart():
    names = [f"the_gradient_boosted_trees_with_a_depth_of_{depth}" for depth in (4, 8)]
    assert [text[-2:] for text in ticks(Axis.of_names(names), "left", 9)] == ["_4", "_8"]
