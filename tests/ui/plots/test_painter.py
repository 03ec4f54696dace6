"""Marks are painted on a small picture, in which one unit across is 10 pixels, and one up is 5."""

import numpy as np
import pytest
from painting import words_drawn
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter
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


def inked(*marks, frame=FRAME):
    return painted(*marks, frame=frame)[..., 3] > 0


def words(*marks, frame=FRAME):
    with words_drawn() as drawn:
        painted(*marks, frame=frame)
    return drawn


def test_a_value_far_outside_stays_within_what_qt_can_draw():
    far = f([-1e12, 1e12])
    for pixels in (FRAME.x(far), FRAME.y(far)[::-1]):
        assert pixels[0] == -pixels[1] and 10_000 < pixels[1] < 2**15


@pytest.mark.parametrize("width", [1, 3])
def test_a_line_passes_through_each_of_its_points(width):
    x = np.arange(10.25, 30, 0.5)
    y = np.random.default_rng(0).uniform(102, 118, len(x))
    middles = [(values[1:] + values[:-1]) / 2 for values in (x, y)]
    rows, columns = np.nonzero(inked(m.Line(x, y, "ink", width=width)))
    for xs, ys in ((x, y), middles):
        for column, row in zip(FRAME.x(xs), FRAME.y(ys), strict=True):
            assert np.hypot(columns - column, rows - row).min() < 1.5


@pytest.mark.parametrize(
    ("x", "y", "box"),
    [
        ([12, 12], [104, 116], [20, 21, 20, 80]),
        ([12, 18], [104, 104], [20, 80, 80, 81]),
        ([12, 15, np.nan], [104, 116, 101], [20, 50, 20, 80]),
        ([12, 15, 18], [104, np.nan, 116], [20, 80, 20, 80]),
        ([-1e6 + 10, 14], [103 - 2e6, 111], [0, 40, 45, 85]),
        ([26, 1e6 + 30], [111, 103 - 2e6], [160, 200, 45, 85]),
        ([7, 13, 27, 34], [101, 113, 113, 106], [0, 200, 35, 65]),
    ],
)
def test_a_line_covers_its_known_points_that_are_in_view(x, y, box):
    assert extent(painted(m.Line(f(x), f(y), "ink", width=1))) == approx(box, abs=1)


def test_a_line_is_cut_at_the_right_edge_without_bending():
    line = m.Line(f([11, 13, 27, 34]), f([101, 113, 113, 106]), "ink", width=1)
    assert extent(painted(line)[:, -1:])[2] == approx(50, abs=1)


def test_one_point_makes_no_line():
    assert not inked(m.Line(f([12, 15]), f([104, np.nan]), "ink")).any()


@pytest.mark.parametrize(("width", "thickness", "alpha"), [(0.5, 1, 115), (1, 1, 255), (4, 4, 255)])
def test_a_line_thinner_than_a_pixel_is_paler_instead(width, thickness, alpha):
    across = painted(m.Line(f([12, 28]), f([110, 110]), "ink", width=width))[:, 100, 3]
    assert across[across > 0].tolist() == approx([alpha] * thickness, abs=1)


def test_dashes_keep_their_rhythm_along_a_line_of_many_points():
    x = np.linspace(10, 30, 41)
    many = inked(m.Line(x, x * 0 + 110, "ink", width=3, dash=1))[50]
    two = inked(m.Line(f([10, 30]), f([110, 110]), "ink", width=3, dash=1))[50]
    assert (many != two).sum() <= 4 and two.mean() == approx(2 / 3, abs=0.03)


def test_only_a_solid_line_has_round_ends():
    ends = [m.Line(f([15, 25]), f([110, 110]), "ink", width=8, dash=dash) for dash in (0, 1)]
    assert [extent(painted(line))[0] for line in ends] == [46, 50]


def symbol(color):
    """It is drawn large, so that its rim hardly counts."""
    mask = inked(m.Points(f(20), f(110), color, size=60))
    left, right, top, bottom = extent(mask[..., None].repeat(4, axis=-1))
    assert (left + right) / 2 == approx(100, abs=1)
    return mask[top:bottom, left:right]


@pytest.mark.parametrize(
    ("color", "filled", "balance"),
    [(0, np.pi / 4, 1 / 2), (1, 1, 1 / 2), (2, 1 / 2, 1 / 2), (3, 1 / 2, 2 / 3), (4, 1 / 2, 1 / 3)],
    ids=["circle", "square", "diamond", "triangle", "falling triangle"],
)
def test_a_symbol_has_its_shape(color, filled, balance):
    mask = symbol(color)
    assert mask.mean() == approx(filled, abs=0.035)
    assert np.nonzero(mask)[0].mean() / len(mask) == approx(balance, abs=0.03)
    assert mask.shape[0] == approx(mask.shape[1], rel=0.12)
    assert (mask != mask[:, ::-1]).mean() < 0.05


@pytest.mark.parametrize(("size", "has_rim"), [(6, False), (7, True), (16, True)])
def test_a_large_point_has_a_rim_that_parts_it_from_its_neighbours(size, has_rim):
    pixels = painted(m.Points(f(15), f(105), "ink", size=size))
    assert (pixels == QColor(theme.current().paper).getRgb()).all(axis=-1).any() == has_rim


def test_every_point_with_two_known_values_is_drawn():
    points = m.Points(f([12, 20, np.nan, 28]), f([116, np.nan, 101, 108]), "ink", size=4)
    assert extent(painted(points)) == approx([18, 182, 18, 62], abs=1)


@pytest.mark.parametrize(("width", "has_gap"), [(0.2, False), (0.4, True), (5, True)])
def test_bars_that_touch_have_a_gap_unless_they_are_thin(width, has_gap):
    edges = 12 + width * np.arange(3)
    bars = m.Bars(edges[:-1], edges[1:], f([104, 104]), f([116, 116]), "ink")
    pixels = painted(bars)
    left, _, top, bottom = extent(pixels)
    assert (left, top, bottom) == (20, 20, 80)
    assert (pixels[50, 20 : round(20 + 20 * width), 3] == 0).sum() == 2 * has_gap


def test_a_band_is_filled_from_end_to_end():
    band = m.Band(f([10, 20, 30]), f([102, 106, 102]), f([110, 118, 114]), "ink")
    heights = inked(band).sum(axis=0)
    assert heights[[0, 100, 199]] == approx([40, 60, 60], abs=2)


@pytest.mark.parametrize(
    ("side", "edge", "at", "middle"),
    [
        ("left", "right", 97, ("y", 50)),
        ("right", "left", 104, ("y", 50)),
        ("above", "bottom", 47, ("x", 100)),
        ("below", "top", 53, ("x", 100)),
    ],
)
def test_text_is_centred_on_its_point_along_its_side(side, edge, at, middle):
    (text,) = words(m.Text(20, 110, "HH", "bad", side))
    assert getattr(text.box, edge)() == approx(at, abs=0.6)
    assert getattr(text.box.center(), middle[0])() == approx(middle[1], abs=0.6)
    assert text.color == theme.color("bad")


SHADES = np.arange(20).reshape(4, 5) / 19
CELLS = m.Heat(SHADES, (5, 45, 92, 132), lambda row, column: f"{row}{column}")
"""Cells of 80 by 50 pixels, of which the view cuts through the outer ones."""


@pytest.mark.parametrize("is_flipped", [False, True])
def test_a_zoomed_heat_map_has_each_shade_in_its_place(is_flipped):
    frame = Frame(FRAME.box, 200, 100, is_flipped)
    pixels = painted(m.Heat(SHADES, CELLS.box), frame=frame)
    for x, column in ((12.5, 0), (13.5, 1), (21.5, 2), (29.5, 3)):
        for y, row in ((101, 0), (103, 1), (111, 1), (113, 2)):
            wanted = theme.blend(*theme.current().heat, SHADES[row, column]).getRgb()
            assert pixels[int(frame.y(y)[0]), int(frame.x(x)[0])].tolist() == approx(wanted, abs=1)


def test_each_cell_has_its_text_in_its_middle():
    middles = {text.text: text.box.center().toTuple() for text in words(CELLS)}
    assert middles == {
        f"{row}{column}": approx((80 * column - 10, 115 - 50 * row), abs=1)
        for row in range(3)
        for column in range(4)
    }


def test_cells_beyond_the_first_keep_their_own_text():
    frame = Frame((22, 36, 113, 131), 200, 100)
    assert [text.text for text in words(CELLS, frame=frame)] == ["22", "23", "32", "33"]


def test_text_stands_out_from_its_cell():
    for text in words(m.Heat(np.array([[0.0, 1.0]]), FRAME.box, lambda _, column: str(column))):
        assert text.color.name() == theme.current().text_on_heat(float(text.text))


@pytest.mark.parametrize("box", [(40, 50, 100, 120), (10, 30, 60, 100), (0, 10, 100, 120)])
def test_a_heat_map_out_of_view_paints_nothing(box):
    assert not inked(m.Heat(SHADES, box, lambda *_: "7")).any()


def one_cell(text, width, height=100):
    frame = Frame(FRAME.box, width, height)
    return words(m.Heat(np.ones((1, 1)), FRAME.box, lambda *_: text), frame=frame)


def width_of(text):
    return QFontMetrics(QFont()).horizontalAdvance(text)


@pytest.mark.parametrize(
    ("text", "spare", "shown"),
    [
        ("71.6%", 2, "71.6%"),
        ("71.6%", 1, "72%"),
        ("71.6%", -6, "72%"),
        ("1.00%", 0, "1%"),
        ("0.42%", 0, "<1%"),
    ],
)
def test_a_percentage_gives_up_its_decimals_before_its_size(text, spare, shown):
    (drawn,) = one_cell(text, width_of(text) + spare)
    assert (drawn.text, drawn.points) == (shown, QFont().pointSizeF())


@pytest.mark.parametrize("share", [0.65, 0.9])
def test_a_long_text_shrinks_to_its_cell(share):
    (drawn,) = one_cell("123,456,789", 2 + share * width_of("123,456,789"))
    assert drawn.points == approx(share * QFont().pointSizeF())


def test_a_text_shrinks_to_a_low_cell():
    ascent = QFontMetrics(QFont()).ascent()
    (drawn,) = one_cell("7", 100, 0.9 * ascent)
    assert drawn.points == approx(0.9 * QFont().pointSizeF())


@pytest.mark.parametrize(
    ("text", "width", "height"), [("123,456,789", 30, 100), ("7", 100, 5), ("7", 12, 100)]
)
def test_a_text_too_small_to_read_is_left_out(text, width, height):
    assert one_cell(text, width, height) == []


@pytest.mark.parametrize("shape", [(700, 3), (3, 1300), (130, 450)])
def test_no_lone_cell_falls_between_the_pixels(shape):
    frame = Frame((0, 1, 0, 1), 200, 100)
    for step in range(9):
        shades = np.full(shape, np.nan)
        shades[(shape[0] // 2 + step) % shape[0], (shape[1] // 3 + step) % shape[1]] = 1
        mask = inked(m.Heat(shades, frame.box), frame=frame)
        most = max(4, 200 / shape[1] + 1) * max(4, 100 / shape[0] + 1)
        assert 0 < mask.sum() <= most
