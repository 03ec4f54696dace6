"""The inspector, the gallery, corrections, abstaining and labels, by clicks and keys."""

import polars as pl
from driver import CTRL, LEFT
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from support import SAMPLES

from modelacc_gui import evaluate_file
from modelacc_gui.ui.pictures.loader import read_picture


def inspected(app):
    return app.dock("inspector").text.toPlainText()


def test_the_inspector_shows_a_whole_cell_as_text_and_arrows_walk_the_rows(app, write):
    texts = ["<b>bold</b> &amp; <img src='x'>", "שלום עולם " * 300, "plain"]
    app.open(
        write(pl.DataFrame({"text": texts, "label": ["a", "b", "c"], "pred": ["a", "c", "c"]}))
    )
    app.click_row(app.table, 0)
    app.press(Qt.Key.Key_I, modifier=CTRL)
    assert texts[0] in inspected(app)
    app.dock("inspector").text.setFocus()
    app.press(Qt.Key.Key_Down, app.dock("inspector").text)
    assert texts[1].strip() in inspected(app) and app.table.currentIndex().row() == 1
    assert app.dock("inspector").panel.answer == "Truth: b. 'pred' says c."


def test_one_key_corrects_a_label_and_the_corrections_are_saved(app, tmp_path):
    before = (SAMPLES / "shapes.csv").read_bytes()
    app.open(SAMPLES / "shapes.csv")
    app.go_to("Errors", "Suspect labels")
    app.table.setFocus()
    for key in (Qt.Key.Key_C, Qt.Key.Key_C, Qt.Key.Key_K):
        app.press(key, app.table)
    app.save_as(tmp_path / "r.modelacc")
    result = evaluate_file(tmp_path / "r.modelacc")
    checked = result["corrections"]
    assert sorted(each["given"] == each["checked"] for each in checked["rows"]) == [
        False,
        False,
        True,
    ]
    assert round(150 * (checked["models"][0]["accuracy"] - result["models"][0]["accuracy"])) == 2
    app.menu("Save Corrections As…", app.dock("suspects").menu)
    app.pick_file(tmp_path / "out.csv")
    assert len(pl.read_csv(tmp_path / "out.csv")) == 3
    assert (SAMPLES / "shapes.csv").read_bytes() == before


def test_the_gallery_loads_only_what_is_on_screen_and_a_click_selects(app):
    app.open(SAMPLES / "shapes.csv")
    app.go_to("Errors", "Rows")
    app.choose("Rows in the table", "All rows")
    gallery = app.dock("gallery").gallery
    gallery.grab()
    app.bot.waitUntil(
        lambda: isinstance(gallery.loader.picture(str(SAMPLES / "shapes" / "002.png")), QImage)
    )
    assert len(gallery.loader) < 60
    app.bot.mouseClick(gallery.viewport(), LEFT, pos=gallery.box_of(2).center())
    app.settle()
    assert "shapes/002.png" in inspected(app)


def test_a_picture_that_cannot_be_shown_says_why(qapp, tmp_path, write):
    huge = QImage(8000, 8000, QImage.Format.Format_Mono)
    huge.fill(0)
    huge.save(str(tmp_path / "huge.png"))
    paths = [
        str(tmp_path / "gone.png"),
        write(b"\x89PNG no more", "cut.png"),
        str(tmp_path / "huge.png"),
    ]
    assert [read_picture(path, 64) for path in paths] == ["Not found", "Damaged", "Too large"]


def test_the_abstaining_line_is_dragged_and_the_matrix_follows(app):
    app.open(SAMPLES / "support_tickets.csv")
    app.go_to("Decide")
    app.drag("abstain", (0.9, 0.95), (0.5, 0.95))
    answered = app.dock("answered").panel.behind.rows[-1][-1].value
    assert 1400 < answered < 1600
    app.type("or reach accuracy", "95%")
    app.go_to("Classes")
    assert "that it answers (95.0%)" in app.dock("confusion").panel.footnote


def test_a_label_opens_its_own_threshold(app):
    app.open(SAMPLES / "product_reviews.csv")
    before = app.metric("Micro recall").value
    app.click_row(app.dock("labels").grids[0], 1)
    assert app.review.positive == "packaging" and app.dock("roc").panel.plots
    app.type("Threshold", "0.05", app.dock("threshold"))
    app.go_to("Labels")
    assert [row[-1].value for row in app.dock("labels").panel.grids[0].rows] == [
        0.5,
        0.05,
        0.5,
        0.5,
        0.5,
    ]
    assert app.metric("Micro recall").value > before
