import pytest
from pytest import approx

from modelacc_gui.ui.panel.key_figures import KeyFigures
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.panel import KeyFigure

FIGURES = (
    KeyFigure("Recall", "90%", "88% to 92%", (0.25, 0.5), "good"),
    KeyFigure("Precision", "35%", "", (0.1, 0.9), "bad", "by chance", 0.5),
)


@pytest.fixture
def figures(qtbot):
    figures = KeyFigures()
    qtbot.addWidget(figures)
    figures.resize(868, figures.sizeHint().height())
    figures.show_figures(FIGURES)
    return figures


@pytest.mark.parametrize(("color", "ends"), [("good", [100, 206]), ("bad", [474, 800])])
def test_an_interval_has_its_place_on_its_own_track(figures, color, ends):
    """Each track is 400 pixels long, and its round ends add 3."""
    image = figures.grab().toImage()
    inked = [
        x
        for x in range(image.width())
        for y in range(image.height() // 2, image.height(), 2)
        if image.pixelColor(x, y) == theme.color(color)
    ]
    assert [min(inked), max(inked) + 1] == approx(ends, abs=1)


def test_a_screen_reader_gets_the_figures(figures):
    assert figures.accessibleName().startswith("Recall 90%, 88% to 92%; Precision 35%")
