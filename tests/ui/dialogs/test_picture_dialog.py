from pypdf import PdfReader
from PySide6.QtGui import QImage
from pytest import approx

FIELDS = ("Width (mm)", "Height (mm)", "Resolution (dpi)")


def ask_for(app, *texts):
    app.menu("Save Plot As…", app.dock("roc").menu)
    for field, text in zip(FIELDS, texts, strict=False):
        app.type(field, text, app.dialog(), enter=False)
    app.click("OK", app.dialog())


def test_a_png_has_the_size_and_the_resolution_that_were_typed(opened, tmp_path):
    ask_for(opened, "89", "120.5", "254")
    opened.pick_file(tmp_path / "roc.png")
    picture = QImage(str(tmp_path / "roc.png"))
    assert (picture.width(), picture.height()) == approx((890, 1205), abs=1)
    assert picture.dotsPerMeterX() == 10_000


def test_the_next_plot_starts_from_the_last_size(opened, tmp_path):
    ask_for(opened, "254", "63.5")
    opened.dialog().reject()
    ask_for(opened)
    opened.pick_file(tmp_path / "roc.pdf")
    page = PdfReader(tmp_path / "roc.pdf").pages[0].mediabox
    assert (page.width, page.height) == approx((720, 180))


def test_a_size_that_cannot_be_drawn_is_refused_in_the_dialog(opened):
    ask_for(opened, "wide")
    assert "wide" in opened.dialog().problem.text()
    opened.type(FIELDS[0], "8.9", opened.dialog())
    assert opened.dialog().problem.text() == "The width must be from 60 to 1000 mm."
