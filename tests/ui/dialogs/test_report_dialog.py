import json

import openpyxl
import pytest
from painting import box_in
from pypdf import PdfReader
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel
from support import transactions

from modelacc_gui.ui.dialogs.report_dialog import ReportDialog


@pytest.fixture
def opened(app, write):
    app.open(write(transactions(300)))
    return app


@pytest.fixture
def blank_preview(monkeypatch):
    """Three blank pages, which take no time to draw. It gives the widths that were asked for."""
    widths = []

    def page_pictures(ask, review, width):
        widths.append(width)
        page = QImage(width, width // 2, QImage.Format.Format_RGB32)
        page.fill(0)
        page.save(picture := QBuffer(), "png")
        return [picture.data()] * 3

    monkeypatch.setattr("modelacc_gui.report.output.page_pictures", page_pictures)
    return widths


@pytest.fixture
def dialog(stage, blank_preview):
    dialog = ReportDialog(stage.window, stage.engine)
    dialog.open()
    stage.settle()
    return dialog


@pytest.mark.usefixtures("blank_preview")
def test_the_report_keeps_its_conclusion_and_leaves_out_what_is_unticked(opened, tmp_path):
    app = opened
    app.menu("Write a Report…")
    app.bot.keyClicks(app.widget("Conclusion", app.dialog()), "Ship <b> now")
    sections = app.widget("Sections", app.dialog())
    sections.setCurrentItem(sections.findItems("Curves", Qt.MatchFlag.MatchExactly)[0])
    app.bot.keyClick(sections, Qt.Key.Key_Space)
    app.click("Save as Web Page…", app.dialog())
    app.pick_file(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "Ship &lt;b&gt; now" in page and "ROC curve<" not in page
    app.save_as(tmp_path / "r.modelacc")
    assert "Ship <b> now" in json.loads((tmp_path / "r.modelacc").read_text())["settings"].values()


def test_the_pdf_has_the_length_that_was_typed_and_previewed(opened, tmp_path):
    app = opened
    app.menu("Write a Report…")
    preview = app.widget("Preview", app.dialog())
    before = len(preview.widget().findChildren(QLabel))
    app.type("Pages", str(before - 1), app.dialog(), enter=False)
    app.bot.waitUntil(lambda: len(preview.widget().findChildren(QLabel)) < before, timeout=60_000)
    previewed = len(preview.widget().findChildren(QLabel))
    app.click("Save as PDF…", app.dialog())
    app.pick_file(tmp_path / "r.pdf")
    assert len(PdfReader(tmp_path / "r.pdf").pages) == previewed


@pytest.mark.usefixtures("blank_preview")
def test_the_dialog_saves_the_workbook(opened, tmp_path):
    app = opened
    app.menu("Write a Report…")
    app.click("Save as Workbook…", app.dialog())
    app.pick_file(tmp_path / "r")
    assert "Leaderboard" in openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames


def test_the_pages_are_drawn_at_twice_the_size_and_shown_whole(dialog, blank_preview):
    pages = dialog.preview.widget().findChildren(QLabel)
    assert [2 * page.pixmap().width() for page in pages] == blank_preview * 3
    assert 0 <= dialog.preview.viewport().width() - pages[0].pixmap().width() < 45
    assert dialog.preview.horizontalScrollBar().maximum() == 0
    assert "3 pages as a PDF" in [each.text() for each in dialog.findChildren(QLabel)]


def test_the_preview_stands_beside_the_form_and_above_the_buttons(stage, dialog):
    form, preview, buttons = (
        box_in(each, dialog) for each in (stage.widget("Title"), dialog.preview, dialog.buttons)
    )
    assert form.right() < preview.left() and 0 < buttons.top() - preview.bottom() < 50


def test_what_is_typed_is_kept_and_undone_as_one(stage, dialog, monkeypatch):
    monkeypatch.setattr("modelacc_gui.engine.engine._GESTURE_SECONDS", 600)
    stage.type("Title", " Q3 ", enter=False)
    stage.type("Author", "Risk ", enter=False)
    stage.click("Close")
    report = stage.review.settings.report
    assert (report.title, report.author, report.chapters) == ("Q3", "Risk", {})
    stage.engine.undo()
    assert stage.review.settings.report.title == ""


def test_a_section_is_ticked_and_unticked(stage, dialog):
    sections = stage.widget("Sections")
    first = sections.item(0)
    seen = []
    for state in (Qt.CheckState.Unchecked, Qt.CheckState.Checked):
        first.setCheckState(state)
        seen += stage.review.settings.report.chapters.values()
    assert seen == [False, True]
