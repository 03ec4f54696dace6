"""A document as an Excel workbook: a summary, and then a sheet for each table."""

import datetime
import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import xlsxwriter

from modelacc_gui.errors import Progress
from modelacc_gui.report.document import Document, Section
from modelacc_gui.report.sheet_cells import Content, Number, Sheet, sheet_of
from modelacc_gui.version import VERSION
from modelacc_gui.views.palette import LIGHT
from modelacc_gui.wording import cut_off, shorten

_LONGEST_NAME = 31
_LONGEST_CELL = 32_767
_LONGEST_AS_TEXT_FORMAT = 255
"""Some releases of Excel show a longer cell of that format as ####."""
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]")
_RESERVED_NAME = "history"
_COLUMN_WIDTHS = (11, 80)
"""In letters."""
_MEASURED_ROWS = 200


def _summary(document: Document) -> Sheet:
    lead = document.lead
    lines = [("Title", document.title), ("Author", document.author)]
    lines += [("What was judged", line) for line in document.summary]
    if document.requirements:
        lines.append(("Requirements", document.requirements.verdict))
    lines += [("Verdict", lead.answer), ("Detail", lead.detail), ("Checks", lead.footnote)]
    lines.append(("Conclusion", document.conclusion))
    lines += [(f"SHA-256 of {name}", fingerprint) for name, fingerprint in document.sources]
    lines += [("Method", method) for method in document.methods]
    lines.append(("Written by", f"ModelAcc {VERSION}, on {datetime.date.today()}"))
    return Sheet("Summary", ["Item", "Text"], [[item, text] for item, text in lines if text])


def _findings(document: Document) -> Sheet:
    rows: list[list[Content]] = [
        [each.severity, each.model, each.title, each.evidence] for each in document.lead.findings
    ]
    rows += [["warning", None, each.cause, None] for each in document.warnings]
    return Sheet("Findings", ["Severity", "Model", "Finding", "Evidence"], rows)


def _of_section(section: Section) -> Iterator[Sheet]:
    for grid in section.grids:
        title = section.title
        if grid.title and len(section.grids) > 1:
            title = f"{grid.title}: {section.model}" if section.model else grid.title
        yield sheet_of(title, grid)


def _tables(document: Document) -> Iterator[tuple[Sheet, str, str]]:
    """Each with its part of the report, and what the report says of it."""
    if document.requirements:
        yield (
            sheet_of("Requirements", document.requirements.full),
            "Decision",
            document.requirements.verdict,
        )
    yield _findings(document), "Decision", ""
    for part in document.parts:
        for section in part.sections:
            panel = section.panel
            said = " ".join(
                filter(None, (part.context, panel.answer, panel.detail, panel.footnote))
            )
            for sheet in _of_section(section):
                yield sheet, part.title, said
    for grid in (*document.appendix, document.assumptions):
        yield sheet_of(grid.title, grid), "Record", ""


def _sheet_names(titles: list[str]) -> list[str]:
    """Excel's are short, lack some letters, and differ in more than case."""
    names = []
    taken = {_RESERVED_NAME}
    for title in titles:
        plain = " ".join(_NOT_IN_A_NAME.sub(" ", title).split()) or "Table"
        name = shorten(plain, _LONGEST_NAME)
        repeat = 1
        while name.casefold() in taken:
            repeat += 1
            ending = f" ({repeat})"
            name = shorten(plain, _LONGEST_NAME - len(ending)) + ending
        taken.add(name.casefold())
        names.append(name)
    return names


def _length(content: Content) -> int:
    if isinstance(content, Number):
        return (
            len(f"{content.value:,.0f}")
            + len(content.format.partition(";")[0].partition(".")[2])
            + 2
        )
    return len(content or "")


class _Writer:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._format = cache(lambda code: book.add_format({"num_format": code, "valign": "top"}))
        # The format "@" keeps a cell text even after it has been edited.
        self._text = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        self._prose = book.add_format({"valign": "top", "text_wrap": True})
        self._heading = book.add_format(
            {"num_format": "@", "bold": True, "bg_color": LIGHT.window, "text_wrap": True}
        )

    def _write_text(self, page: Any, row: int, column: int, text: str) -> None:
        look = self._text if len(text) <= _LONGEST_AS_TEXT_FORMAT else self._prose
        page.write_string(row, column, cut_off(text, _LONGEST_CELL), look)

    def add(self, name: str, sheet: Sheet) -> Any:
        page = self._book.add_worksheet(name)
        narrowest, widest = _COLUMN_WIDTHS
        for column, heading in enumerate(sheet.headings):
            lengths = [_length(row[column]) for row in sheet.rows[:_MEASURED_ROWS]]
            width = max(narrowest, len(heading) // 2, *map(len, heading.split()), *lengths)
            page.set_column(column, column, min(width + 2, widest))
            page.write_string(0, column, heading, self._heading)
        for place, row in enumerate(sheet.rows, start=1):
            for column, content in enumerate(row):
                if isinstance(content, Number):
                    page.write_number(place, column, content.value, self._format(content.format))
                elif content:
                    self._write_text(page, place, column, content)
        page.freeze_panes(1, 1)
        page.repeat_rows(0)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        return page


def as_workbook(document: Document, progress: Progress) -> bytes:
    tables = [each for each in _tables(document) if each[0].rows]
    _, _, *names = _sheet_names(["Summary", "Contents", *(sheet.title for sheet, _, _ in tables)])
    listed: list[list[Content]] = [
        [name, part, sheet.title, said]
        for name, (sheet, part, said) in zip(names, tables, strict=True)
    ]
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        writer = _Writer(book)
        writer.add("Summary", _summary(document))
        contents = writer.add(
            "Contents", Sheet("Contents", ["Sheet", "Part", "Table", "What it shows"], listed)
        )
        for place, (name, (sheet, _, _)) in enumerate(zip(names, tables, strict=True), start=1):
            progress(-1)
            writer.add(name, sheet)
            contents.write_url(place, 0, f"internal:'{name}'!A1", string=name)
    return packed.getvalue()
