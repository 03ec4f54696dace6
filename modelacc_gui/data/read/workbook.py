"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.read.header import HEAD_ROWS, filled, find_header
from modelacc_gui.data.read.tidy import tidied
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import Caution, InputError, NoRows, Remedy
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_NEWER_ERRORS = re.compile(
    rb"<v>#(SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|EXTERNAL|PYTHON)!</v>"
)


if TYPE_CHECKING:
    import fastexcel


def _largest_visible(book: "fastexcel.ExcelReader", names: Sequence[str]) -> "fastexcel.ExcelSheet":
    """A cover sheet is smaller than the data that it introduces."""
    sheets = (
        book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names
    )
    return max(
        sheets,
        key=lambda each: (each.visible == "visible" and each.height > 0, each.height * each.width),
    )


def read_workbook(data: bytes, name: str, sheet: str | None) -> Table:
    import fastexcel

    try:
        book = fastexcel.read_excel(_with_known_errors(data))
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            raise InputError(f"{name} has no sheet '{sheet}'. Its sheets are {listing(sheets)}.")
        chosen = _largest_visible(book, sheets if sheet is None else [sheet])
        text = chosen.to_polars()
        rows = [[cell or "" for cell in row] for row in text.head(HEAD_ROWS).rows()]
        if not any(map(filled, rows)):
            raise NoRows(f"The sheet '{chosen.name}' of {name} is empty: it has no rows.")
        check_shape(*text.shape, name)
        exact = book.load_sheet(chosen.name, header_row=None, skip_rows=0, dtypes="float")
    except fastexcel.FastExcelError as error:
        raise InputError(f"{name} cannot be read as a workbook: {error}") from None
    header = find_header(rows, "row")
    frame = pl.DataFrame(list(map(_in_full, text, exact.to_polars(), header.names)))
    skipped = header.first_data_row
    table = Table(
        frame.slice(skipped), locate=lambda row, _: f"row {skipped + row + 1}", sheets=sheets
    )
    if sheet is None and len(sheets) > 1:
        cause = f"Read '{chosen.name}', the largest visible of the sheets {listing(sheets)}."
        table = table.noting(Caution(cause, Remedy("For another, use {sheet}.")))
    return replace(tidied(table, header), source=Source(sheet=chosen.name))


def _in_full(text: pl.Series, numbers: pl.Series, name: str) -> pl.Series:
    """fastexcel rounds a number to nine decimals when it makes text of it."""
    is_rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(is_rounded, text).alias(name)


def _with_known_errors(data: bytes) -> bytes:
    """fastexcel refuses a whole sheet for one error value that is newer than it is."""
    if not data.startswith(b"PK"):
        return data
    packed = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(output := io.BytesIO(), "w") as mended:
        for member in packed.namelist():
            mended.writestr(member, _NEWER_ERRORS.sub(b"<v>#N/A</v>", packed.read(member)))
    return output.getvalue()
