"""A year of loans, from the file to what is handed to a committee."""

import openpyxl
import polars as pl
import pytest
from driver import LEFT
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication, QLineEdit
from support import SAMPLES

BOOK = SAMPLES / "loan_book.csv"


def test_a_year_of_loans_becomes_a_pdf_and_a_workbook_in_under_ten_clicks(app, tmp_path):
    clicks = []

    def click(name, within=None):
        """Waits for no job, as a user would not for the preview."""
        clicks.append(name)
        app.bot.mouseClick(app.widget(name, within), LEFT)
        QApplication.processEvents()

    def pick(path, button):
        picker = app.dialog()
        field = picker.findChild(QLineEdit, "fileNameEdit")
        field.selectAll()
        app.bot.keyClicks(field, str(path))
        field.completer().popup().hide()
        click(button, picker)
        app.settle()

    click("Open a File…")
    pick(BOOK, "Open")
    click("Report…")
    click("Conclusion", app.dialog())
    app.bot.keyClicks(app.widget("Conclusion", app.dialog()), "Rebuild it for brokers.")
    click("Save as PDF…", app.dialog())
    pick(tmp_path / "pack.pdf", "Save")
    click("Report…")
    click("Save as Workbook…", app.dialog())
    pick(tmp_path / "pack.xlsx", "Save")
    assert len(clicks) == 9  # As the guide says.

    pages = [
        " ".join(each.extract_text().split()) for each in PdfReader(tmp_path / "pack.pdf").pages
    ]
    assert len(pages) <= 6
    assert "pd got worse from 2025-09" in pages[0]
    assert "Rebuild it for brokers." in pages[0]
    evidence = " ".join(pages[1:])
    chapters = ["Limits by period", "Jeffreys' p", "Share of development", "Only pd_challenger"]
    places = [evidence.index(each) for each in chapters]
    assert places == sorted(places)
    assert evidence.index("Table for a paper") > places[-1]
    assert "Approved by" in pages[-1]

    book = openpyxl.load_workbook(tmp_path / "pack.xlsx")
    headings, *bands = book["Against expected pd"].values
    total = dict(zip(headings, bands[-1], strict=True))
    judged = pl.read_csv(BOOK).filter(sample="out of time")
    assert total["Expected"] == pytest.approx(judged["pd"].sum(), rel=1e-12)
    assert total["Happened"] == (judged["outcome"] == "default").sum()
