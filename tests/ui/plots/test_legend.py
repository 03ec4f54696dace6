import pytest
from painting import box_around, overlaps, pixels_of, where, words_of
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QRegion
from pytest import approx

from modelacc_gui.ui.plots.legend import Legend
from modelacc_gui.ui.plots.painter import BAND_OPACITY
from modelacc_gui.ui.widgets import theme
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


def lines_named(*labels):
    return [m.Line(ONE, ONE, "bad", label) for label in labels]


def test_entries_follow_one_another_with_a_swatch_before_each(qtbot):
    first, second, third = (each.box for each in words_of(legend(qtbot, lines_named(*"ABC"))))
    assert first.left() == 26
    assert [second.left() - first.right(), third.left() - second.right()] == approx(
        [36, 36], abs=1.5
    )
    assert first.top() == third.top() == approx(0, abs=1)


@pytest.mark.parametrize(("spare", "line"), [(0, 0), (-1, 1)])
def test_an_entry_wraps_only_if_it_would_not_fit(qtbot, spare, line):
    measure = Legend().fontMetrics()
    room = 26 + measure.horizontalAdvance("first") + 36 + measure.horizontalAdvance("second")
    words = words_of(legend(qtbot, lines_named("first", "second"), room + spare))
    assert [each.text for each in words] == ["first", "second"]
    assert words[1].box.top() == approx(line * measure.height(), abs=1)
    assert (words[1].box.left() == 26) == bool(line)
    assert not overlaps([each.box for each in words])


def test_a_long_name_keeps_both_its_ends_within_the_width(qtbot):
    (words,) = words_of(legend(qtbot, lines_named("gradient_boosted_trees_of_depth_8"), 150))
    assert words.text.startswith("grad") and words.text.endswith("th_8")
    assert 138 < words.box.right() <= 152


def swatch(qtbot, mark):
    shown = legend(qtbot, [mark])
    return box_around(where(pixels_of(shown), theme.color("bad"))), shown.height() / 2


@pytest.mark.parametrize(
    "mark",
    [
        m.Line(ONE, ONE, "bad", "x", width=4),
        m.Rule(3, True, "bad", "x", dash=0, width=4),
        m.Strokes(m.floats(1), ONE, m.floats(2), ONE, "bad", "x", width=4),
        m.Strokes(m.floats(2), ONE, m.floats(1), ONE, "bad", "x", width=4),
        m.Strokes(*[m.floats([])] * 4, "bad", "x", width=4),
    ],
)
def test_a_line_lies_along_its_swatch(qtbot, mark):
    (left, right, top, bottom), middle = swatch(qtbot, mark)
    assert [left, right] == approx([0, 22], abs=1) and (top + bottom) / 2 == approx(middle, abs=0.6)


def test_upright_intervals_have_an_upright_swatch(qtbot):
    mark = m.Strokes(m.floats(500), ONE, m.floats(500), 2 * ONE, "bad", "x", width=4)
    box, middle = swatch(qtbot, mark)
    assert box == [9, 13, 0, 2 * middle]


def test_a_bar_has_a_patch(qtbot):
    box, middle = swatch(qtbot, m.Bars(ONE, ONE, ONE, ONE, "bad", "x"))
    assert box == approx([7, 19, 0.4 * middle, 1.6 * middle], abs=0.9)


def test_a_large_point_is_made_to_fit(qtbot):
    (left, right, top, bottom), middle = swatch(qtbot, m.Points(ONE, ONE, "bad", "x", size=40))
    assert [left, right, (top + bottom) / 2] == approx([7, 15, middle], abs=0.9)


def test_new_marks_reach_a_screen_reader(qtbot):
    shown = legend(qtbot, lines_named("old"))
    for labels in (("z", "b"), ("a", "b")):
        shown.show_marks(lines_named(*labels))
        assert shown.accessibleName() == "Legend: " + ", ".join(labels)


def test_larger_type_makes_it_taller(qtbot):
    shown = legend(qtbot, lines_named("one"))
    before = shown.height()
    shown.setStyleSheet("font-size: 30pt")
    shown.ensurePolished()
    assert shown.height() == shown.fontMetrics().height() > before
