"""Excel and OpenDocument workbooks."""

from dataclasses import replace

import polars as pl

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.read.header import HEAD_ROWS, filled, find_header
from modelacc_gui.data.read.tidy import tidied
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import InputError, NoRows
from modelacc_gui.wording import listing


def read_workbook(data: bytes, name: str, sheet: str | None) -> Table:
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            raise InputError(f"{name} has no sheet '{sheet}'. Its sheets are {listing(sheets)}.")
        loaded = (
            book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string")
            for each in (sheets if sheet is None else [sheet])
        )
        # A cover sheet is smaller than the data that it introduces.
        chosen = max(loaded, key=lambda each: each.height * each.width)
        text = chosen.to_polars()
        rows = [[cell or "" for cell in row] for row in text.head(HEAD_ROWS).rows()]
        if not any(map(filled, rows)):
            raise NoRows(f"The sheet '{chosen.name}' of {name} is empty: it has no rows.")
        check_shape(*text.shape, name)
        exact = book.load_sheet(chosen.name, header_row=None, skip_rows=0, dtypes="float")
    except fastexcel.FastExcelError as error:
        raise InputError(f"{name} cannot be read as a workbook: {error}") from None
    header = find_header(rows, "row")
    columns = map(_in_full, text, exact.to_polars(), header.names)
    frame, skipped = pl.DataFrame(list(columns)), header.first_data_row
    table = Table(frame.slice(skipped), lambda row, _: f"row {skipped + row + 1}", sheets=sheets)
    if sheet is None and len(sheets) > 1:
        table = table.noting(f"Read '{chosen.name}', the largest of the sheets {listing(sheets)}.")
    return replace(tidied(table, header), source=Source(sheet=chosen.name))


def _in_full(text: pl.Series, numbers: pl.Series, name: str) -> pl.Series:
    """fastexcel rounds a number to nine decimals when it makes text of it."""
    is_rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(is_rounded, text).alias(name)
