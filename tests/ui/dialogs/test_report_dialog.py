import json

import openpyxl
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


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


def test_the_dialog_saves_the_workbook(opened, tmp_path):
    app = opened
    app.menu("Write a Report…")
    app.click("Save as Workbook…", app.dialog())
    app.pick_file(tmp_path / "r")
    assert "Leaderboard" in openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames
