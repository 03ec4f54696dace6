"""Excel workbooks."""

import io

import pytest
import xlsxwriter
from table_support import cells_of, notes_of

from modelacc_gui.data.read.workbook import read_workbook
from modelacc_gui.errors import InputError

DATA = [["Results"], ["y_true", "score"], [1, 0.123456789012], [0, 0.5], [1, 0.25]]


def workbook(hidden=(), **sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return file.getvalue()


def test_numbers_keep_every_digit():
    table = read_workbook(workbook(data=DATA), "a.xlsx", None)
    assert cells_of(table) == {
        "y_true": ["1", "0", "1"],
        "score": ["0.123456789012", "0.5", "0.25"],
    }
    assert [table.locate(row, "score") for row in range(3)] == ["row 3", "row 4", "row 5"]
    assert "sheets" not in notes_of(table)


@pytest.mark.parametrize(("asked", "read"), [(None, "data"), ("raw", "raw")])
def test_the_largest_visible_sheet_is_read_unless_another_is_asked_for(asked, read):
    table = read_workbook(
        workbook(["raw"], cover=[["text"]] * 9, data=DATA, raw=DATA * 3), "a.xlsx", asked
    )
    assert (table.source.sheet, table.sheets) == (read, ("cover", "data", "raw"))
    assert ("largest" in notes_of(table)) == (asked is None)


def test_a_hidden_sheet_beats_an_empty_one():
    assert (
        read_workbook(workbook(["raw"], cover=[], raw=DATA), "a.xlsx", None).source.sheet == "raw"
    )


@pytest.mark.parametrize(("sheet", "cause"), [("other", "no sheet 'other'"), ("blank", "is empty")])
def test_a_sheet_with_no_table_is_refused(sheet, cause):
    with pytest.raises(InputError, match=cause):
        read_workbook(workbook(data=DATA, blank=[]), "a.xlsx", sheet)
