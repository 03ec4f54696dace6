from itertools import pairwise

import numpy as np
import pytest
from painting import overlaps, words_drawn
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QApplication
from pytest import approx

from modelacc_gui.ui.plots.axes import NamedAxis
from modelacc_gui.ui.plots.plot_view import PlotView
from modelacc_gui.views.marks import Axis, Heat, Plot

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


def metrics():
    return QFontMetrics(QFont())


def shown(axis, side, widest=400, span=None):
    item = NamedAxis(side)
    item.show_axis(axis, QFont(), widest, span)
    return item


def texts_at(item, pixels, low=None, high=None):
    ends = (item.axis.low if low is None else low, item.axis.high if high is None else high)
    ((_, places),) = item.tickValues(*ends, pixels)
    return dict(zip(places, item.tickStrings(places, 1, 1), strict=True))


@pytest.mark.parametrize(
    ("side", "lines", "step"),
    [
        ("left", 1, 100),
        ("left", 10, 50),
        ("left", 11, 20),
        ("left", 22, 10),
        ("left", 200, 10),
        ("bottom", 15, 50),
        ("bottom", 17, 20),
        ("bottom", 33, 10),
    ],
)
def test_a_longer_axis_has_finer_numbers_up_to_a_dozen(side, lines, step):
    wanted = [str(at) for at in range(200, 301, step)]
    assert ticks(Axis("", 200, 300), side, lines) == wanted


@pytest.mark.parametrize("pixels", [300, 380, 520])
@pytest.mark.parametrize(("low", "high"), [(7e8, 9.3e8), (-4e9, 1e9), (1e6, 1e6 + 0.9)])
def test_long_numbers_are_as_many_as_have_room(low, high, pixels):
    texts = texts_at(shown(Axis("", low, high), "bottom"), pixels)
    widest = max(map(metrics().horizontalAdvance, texts.values()))
    gaps = [(b - a) / (high - low) * pixels for a, b in pairwise(texts)]
    assert all(widest < gap < 2.5 * (widest + 6) for gap in gaps)
    assert len(texts) >= pixels // (2.5 * (widest + 6))


def test_a_flipped_range_has_the_same_numbers():
    item = shown(Axis("", 3, 37), "left")
    assert texts_at(item, 300, 37, 3) == texts_at(item, 300)


def test_a_range_of_no_width_still_has_its_number():
    assert ticks(Axis("", 4, 4), "left", 20) == ["4"]


def test_huge_numbers_are_written_out():
    assert ticks(Axis("", 0.9e12, 2.1e12), "left", 5) == [
        "1,000,000,000,000",
        "1,500,000,000,000",
        "2,000,000,000,000",
    ]


def test_zooming_in_shows_only_the_names_in_view():
    item = shown(Axis.of_names(list("abcdefgh")), "left")
    assert list(texts_at(item, 60, 2, 4).values()) == ["c", "d", "e"]


@pytest.mark.parametrize(("short_by", "names"), [(3, "abcd"), (4, "ac")])
def test_names_may_stand_a_little_closer_than_lines_of_text(short_by, names):
    item = shown(Axis.of_names(list("abcd")), "left")
    assert "".join(texts_at(item, 4 * (metrics().height() - short_by)).values()) == names


def test_names_along_the_bottom_are_shortened_to_the_gap_beside_them():
    name = "a rather long name for a tick"
    axis = Axis("", 0, 10, ((1, name), (2.5, name), (9, name)))
    widths = map(metrics().horizontalAdvance, texts_at(shown(axis, "bottom"), 600).values())
    first, second, third = widths
    assert first == second == approx(82, abs=5.1)
    assert third == metrics().horizontalAdvance(name)


@pytest.mark.parametrize(("lines", "count"), [(3.3, 6), (3.1, 3)])
def test_names_too_short_to_tell_apart_are_thinned_instead(lines, count):
    axis = Axis.of_names([f"department number {n}" for n in range(6)])
    assert len(ticks(axis, "bottom", 6 * lines)) == count


@pytest.mark.parametrize(("spare", "count"), [(6, 6), (5, 3)])
def test_dates_are_thinned_but_never_shortened(spare, count):
    dates = [f"2025-03-0{day}" for day in range(1, 7)]
    pixels = 6 * (max(map(metrics().horizontalAdvance, dates)) + spare)
    texts = texts_at(shown(Axis.of_names(dates), "bottom"), pixels)
    assert list(texts.values()) == dates[:: 6 // count]


@pytest.mark.parametrize(
    ("axis", "widest"),
    [
        (Axis.of_names(["ab", "a longer name"]), "a longer name"),
        (Axis("", 0, 1), "0.0"),
        (Axis("", -4.2, 3), "−4.2"),
        (Axis("", 0, 25_000), "25,000"),
        (Axis("", -250, 6), "−250"),
        (Axis("", 0.712, 0.934), "0.7120"),
        (Axis("", 0.312, 0.934), "0.9"),
    ],
)
def test_the_left_axis_is_as_wide_as_its_texts_will_be(axis, widest):
    assert shown(axis, "left").maximumWidth() == metrics().horizontalAdvance(widest) + 14


def test_a_very_long_name_leaves_the_plot_its_room():
    axis = Axis.of_names(["long " * 40])
    assert shown(axis, "left", 90).maximumWidth() == 90 + 12
    assert shown(axis, "left", 900).maximumWidth() == 17 * metrics().height() + 12


@pytest.mark.parametrize(("side", "size"), [("left", "maximumWidth"), ("bottom", "maximumHeight")])
def test_a_title_takes_a_line(side, size):
    bare, titled = (getattr(shown(Axis(label, 0, 1), side), size)() for label in ("", "Score"))
    assert titled - bare == metrics().height() + 3


NAMES = ["first class", "second class", "third class"]


@pytest.mark.parametrize(("spare", "is_upright"), [(2, False), (1, True), (-30, True), (40, False)])
def test_names_stand_upright_only_if_they_would_be_cut_short(spare, is_upright):
    needed = metrics().horizontalAdvance("second class")
    item = shown(Axis.of_names(NAMES), "bottom", span=3 * (needed + spare))
    assert item.maximumHeight() == (needed + 2 if is_upright else metrics().height()) + 6


def test_an_upright_name_stands_under_its_column(qtbot):
    names = [f"department {n:02}" for n in range(12)]
    view = PlotView("test")
    qtbot.addWidget(view)
    view.resize(500, 500)
    across = Axis.of_names(names, flipped=False)
    heat = Heat(np.ones((1, 12)), (-0.5, 11.5, 0, 1))
    view.show_plot(Plot(across, Axis.of_names(["only"]), (heat,)))
    QApplication.processEvents()
    axis = next(i for i in view.canvas.items() if getattr(i, "orientation", "") == "bottom")
    axis.picture = None
    with words_drawn() as drawn:
        view.grab()
    boxes = {each.text: each.box for each in drawn if each.text in names}
    assert list(boxes) == names and not overlaps(list(boxes.values()))
    for place, box in enumerate(boxes.values()):
        assert box.center().x() == approx((place + 0.5) / 12 * axis.geometry().width(), abs=1)
        assert box.top() == approx(4, abs=0.6) and box.bottom() <= axis.geometry().height()
