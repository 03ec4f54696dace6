import pytest
from painting import box_around, box_in, overlaps, pixels_of, where, words_of
from PySide6.QtWidgets import QLabel
from pytest import approx

from modelacc_gui.records import replace
from modelacc_gui.ui.panel.key_figures import KeyFigures, Track
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import KeyFigure

RECALL = KeyFigure("Recall", "90%", "88% to 92%", (0.25, 0.5), "good", tip="What it finds")
PRECISION = KeyFigure("Precision", "35%", "", (0.1, 0.9), "bad", "by chance", 0.7)
WIDTH = 400


@pytest.fixture
def figures(qtbot):
    figures = KeyFigures()
    qtbot.addWidget(figures)
    figures.resize(800, 120)
    figures.show_figures((RECALL, PRECISION))
    return figures


@pytest.fixture
def track(qtbot):
    def track(figure):
        shown = Track()
        qtbot.addWidget(shown)
        shown.figure = figure
        shown.resize(WIDTH, shown.sizeHint().height())
        return shown

    return track


def inked(track, color):
    return box_around(where(pixels_of(track), theme.color(color)))


@pytest.mark.parametrize("band", [(0.25, 0.5), (0.1, 0.9), (0.6, 0.6)])
def test_an_interval_has_its_place_on_the_track(track, band):
    left, right, top, bottom = inked(track(replace(RECALL, band=band)), "good")
    cap = (bottom - top) / 2
    assert [left + cap, right - cap] == approx([WIDTH * end for end in band], abs=cap + 1)


def test_the_whole_range_fills_the_track_and_keeps_its_round_ends(track):
    mask = where(pixels_of(track(replace(RECALL, band=(0, 1)))), theme.color("good"))
    left, right, top, _ = box_around(mask)
    assert [left, right] == approx([0, WIDTH], abs=1)
    assert not mask[top, [0, -1]].any() and top > 0


def test_the_track_runs_on_beyond_the_interval(track):
    assert inked(track(RECALL), "faint")[:2] == approx([0, WIDTH], abs=1)


def test_the_reference_is_named_under_its_tick(track):
    shown = track(PRECISION)
    (words,) = words_of(shown)
    _, _, top, bottom = inked(shown, "bad")
    pixels = pixels_of(shown)
    above_the_bar = (pixels[:top] != pixels[0, 0]).any(axis=-1)[: top - 1]
    assert sum(box_around(above_the_bar)[:2]) / 2 == approx(0.7 * WIDTH, abs=2)
    assert words.box.center().x() == approx(0.7 * WIDTH, abs=2)
    assert bottom <= words.box.top() and words.box.bottom() == approx(shown.height(), abs=1)


@pytest.mark.parametrize(("at", "edge", "x"), [(0, "left", 0), (1, "right", WIDTH)])
def test_a_reference_at_an_end_is_not_cut_off(track, at, edge, x):
    (words,) = words_of(track(replace(PRECISION, reference_at=at)))
    assert getattr(words.box, edge)() == approx(x, abs=0.9)


def test_figures_share_the_width_evenly(figures):
    figures.grab()
    first, second = (box_in(each, figures) for each in figures.findChildren(Track))
    assert first.width() == approx(second.width(), abs=1)
    assert first.left() == 0 and first.right() < second.left() < 500


def test_no_words_overlap(figures):
    figures.grab()
    labels = [each for each in figures.findChildren(QLabel) if each.text()]
    assert [each.text() for each in labels] == ["Recall", "90%", "88% to 92%", "Precision", "35%"]
    assert not overlaps([box_in(each, figures) for each in labels])


def test_fewer_figures_leave_none_behind(figures):
    figures.show_figures((PRECISION,))
    assert [each.figure for each in figures.findChildren(Track) if each.isVisible()] == [PRECISION]


def test_a_figure_is_explained_on_hover(figures):
    assert "What it finds" in figures.findChild(Track).parentWidget().toolTip()


def test_a_screen_reader_gets_the_figures(figures):
    assert figures.accessibleName().startswith("Recall 90%, 88% to 92%; Precision 35%")
