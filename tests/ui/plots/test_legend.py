import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QRegion
from pytest import approx

from modelacc_gui.ui.plots.legend import Legend
from modelacc_gui.ui.plots.painter import BAND_OPACITY
from modelacc_gui.views import marks as m

ONE = m.floats(1)


def legend(qtbot, marks, width=300):
    shown = Legend()
    qtbot.addWidget(shown)
    shown.resize(width, 0)
    shown.show_marks(marks)
    return shown


@pytest.mark.parametrize(
    ("mark", "opacity"),
    [
        (m.Bars(ONE, ONE, ONE, ONE, "ink", "pale", opacity=0.3), 0.3),
        (m.Band(ONE, ONE, ONE, "ink", "band"), BAND_OPACITY),
        (m.Points(ONE, ONE, "ink", "hollow", size=10, hollow=True), 0),
        (m.Points(ONE, ONE, "ink", "full"), 1),
        (m.Line(ONE, ONE, "ink", "line", width=4), 1),
    ],
)
def test_a_swatch_looks_like_its_mark(qtbot, mark, opacity):
    shown = legend(qtbot, [mark])
    image = QImage(shown.size(), QImage.Format.Format_ARGB32)
    image.fill(0)
    shown.render(image, QPoint(), QRegion(), Legend.RenderFlag.DrawChildren)
    assert image.pixelColor(11, shown.height() // 2).alphaF() == approx(opacity, abs=0.02)


@pytest.mark.parametrize(
    ("entries", "width", "lines"), [(0, 300, 0), (2, 300, 1), (3, 60, 3), (9, 60, 6)]
)
def test_it_wraps_up_to_six_lines(qtbot, entries, width, lines):
    shown = legend(qtbot, [m.Line(ONE, ONE, n, f"m{n}") for n in range(entries)], width)
    assert shown.height() == lines * shown.fontMetrics().height()
