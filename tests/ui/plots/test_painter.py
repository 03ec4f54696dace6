"""Marks are painted on a small picture, in which one unit across is 10 pixels, and one up is 5."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter
from pytest import approx

from modelacc_gui.ui.plots.painter import Frame, paint
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views import marks as m

FRAME = Frame((10, 30, 100, 120), width=200, height=100)
f = m.floats


def painted(*marks, frame=FRAME):
    image = QImage(int(frame.width), int(frame.height), QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        for mark in marks:
            paint(painter, mark, frame)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


def extent(pixels):
    """The left, right, top and bottom of the ink."""
    ys, xs = np.nonzero(pixels[..., 3])
    return [xs.min(), xs.max() + 1, ys.min(), ys.max() + 1]


pytestmark = pytest.mark.usefixtures("qapp")


def test_values_become_pixels():
    assert (FRAME.x(f([10, 15])).tolist(), FRAME.y(f([120, 105])).tolist()) == ([0, 50], [0, 75])


def test_a_flipped_axis_runs_down():
    assert Frame(FRAME.box, 200, 100, is_flipped=True).y(105)[0] == 25


def test_a_bar_fills_its_box():
    bar = m.Bars(left=f(12), right=f(17), bottom=f(104), top=f(116), color="ink")
    assert extent(painted(bar)) == approx([20, 70, 20, 80], abs=1)


@pytest.mark.parametrize(("opacity", "alpha"), [(1, 255), (0.4, 102)])
def test_a_bar_has_its_opacity(opacity, alpha):
    assert painted(m.rectangle((12, 17, 104, 116), "ink", opacity))[50, 40, 3] == approx(
        alpha, abs=1
    )


def test_a_band_lies_between_its_limits():
    pixels = painted(m.Band(f([10, 30]), f([102, 102]), f([104, 118]), "ink"))
    assert extent(pixels[:, 95:105])[2:] == approx([45, 90], abs=2)


@pytest.mark.parametrize(
    ("rule", "box"),
    [
        (m.Rule(15, True, dash=0, width=2), [49, 51, 0, 100]),
        (m.Rule(105, False, dash=0, width=2), [0, 200, 74, 76]),
    ],
)
def test_a_rule_crosses_the_plot(rule, box):
    assert extent(painted(rule)) == box


def test_a_stroke_with_an_unknown_end_is_left_out():
    strokes = m.Strokes(f([12, 20]), f([110, 110]), f([16, 28]), f([110, np.nan]), "ink", width=2)
    assert extent(painted(strokes)) == [20, 60, 49, 51]


@pytest.mark.parametrize("color", range(5))
def test_a_point_is_centred_and_as_large_as_its_size(color):
    left, right, top, bottom = extent(painted(m.Points(f(15), f(105), color, size=20)))
    assert [(left + right) / 2, (top + bottom) / 2, right - left] == approx([50, 75, 22], abs=3)


def test_each_model_has_its_own_symbol():
    shapes = {
        (painted(m.Points(f(15), f(105), color, size=20))[..., 3] > 0).tobytes()
        for color in range(5)
    }
    assert len(shapes) == 5


@pytest.mark.parametrize(("hollow", "alpha"), [(True, 0), (False, 255)])
def test_a_hollow_point_has_no_middle(hollow, alpha):
    assert painted(m.Points(f(15), f(105), "ink", size=12, hollow=hollow))[75, 50, 3] == alpha


@pytest.mark.parametrize("x", [f([np.nan]), f([])])
def test_an_unknown_point_is_left_out(x):
    assert not painted(m.Points(x, x * 0 + 105, "ink")).any()


def test_a_line_from_far_outside_keeps_its_slope():
    line = m.Line(f([-1e7 + 10, 20, 1e7 + 10]), f([102 - 0.5e7, 107, 102 + 0.5e7]), "ink", width=1)
    assert extent(painted(line)) == approx([0, 200, 40, 90], abs=2)


@pytest.mark.parametrize(("dash", "has_gaps"), [(0, False), (1, True)])
def test_a_long_line_has_gaps_only_if_it_is_dashed(dash, has_gaps):
    x = np.linspace(10, 30, 90)
    inked = painted(m.Line(x, 100 + (x - 10) / 2 + 3, "ink", dash=dash))[..., 3].any(axis=0)
    assert (not inked.all()) == has_gaps


@pytest.mark.parametrize(
    ("side", "edge", "at"), [("left", 1, 97), ("right", 0, 104), ("above", 3, 45), ("below", 2, 56)]
)
def test_text_stands_beside_its_point(side, edge, at):
    assert extent(painted(m.Text(20, 110, "HH", side=side)))[edge] == approx(at, abs=4)


HEAT = m.Heat(np.array([[0.0, np.nan], [0.5, 1.0]]), FRAME.box)


@pytest.mark.parametrize(("row", "column", "end"), [(75, 50, 0), (25, 150, 1)])
def test_a_cell_has_its_shade(row, column, end):
    assert tuple(painted(HEAT)[row, column]) == QColor(theme.current().heat[end]).getRgb()


def test_an_empty_cell_is_not_painted():
    assert not painted(HEAT)[55:, 105:].any()


def test_only_the_cells_in_view_are_asked_for_their_text():
    asked = []
    heat = m.Heat(np.ones((4, 4)), (0, 40, 80, 160), lambda *cell: asked.append(cell) or "7")
    painted(heat)
    assert asked == [(1, 1), (1, 2)]


def test_one_strong_cell_among_many_still_shows():
    shades = np.full((900, 900), np.nan)
    shades[450, 225] = 1
    assert extent(painted(m.Heat(shades, FRAME.box))) == approx([50, 51, 49, 50], abs=2)
