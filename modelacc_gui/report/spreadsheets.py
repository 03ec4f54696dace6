"""Tables as CSV, xlsx or clipboard text, in which users' text cannot become a formula."""

import io
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from modelacc_gui.analyses.rows.row_view import RowView
from modelacc_gui.data.table import as_text, unique_names
from modelacc_gui.errors import InputError, Progress, ignore_progress
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.views.formatting import exact
from modelacc_gui.views.panel import Grid

SHEET_ROWS = 1_048_575
_BLOCK_CELLS = 500_000
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"(?i)^\s*[-+]?((\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?%?|inf|infinity)?\s*$"
_PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?$"
_LONGEST_CELL = 32_767


def grid_frame(grid: Grid) -> pl.DataFrame:
    """Figures at full precision, with each interval in two columns of its own."""
    names = []
    columns = []
    for place, title in enumerate(grid.columns):
        cells = [row[place] for row in grid.rows]
        is_number = place > 0 and any(cell.value is not None for cell in cells)
        texts = [exact(c.value) if c.value is not None else None for c in cells]
        names.append(title)
        columns.append(texts if is_number else [cell.text for cell in cells])
        if any(cell.interval for cell in cells):
            names += [f"{title} low", f"{title} high"]
            columns += [[c.interval and exact(c.interval[end]) for c in cells] for end in (0, 1)]
    return pl.DataFrame(
        dict(zip(unique_names(names), columns, strict=True)),
        dict.fromkeys(unique_names(names), pl.String),
    )


def row_blocks(
    sheet: RowView, rows: Ints | None = None, progress: Progress = ignore_progress
) -> Iterator[pl.DataFrame]:
    total = len(sheet) if rows is None else len(rows)
    step = max(100, _BLOCK_CELLS // len(sheet.names))
    for start in range(0, max(1, total), step):
        progress(start / max(1, total))
        part = np.arange(start, min(start + step, total))
        yield sheet.block(part if rows is None else rows[part])


def _defused(column: pl.Series) -> pl.Series:
    """A spreadsheet shows a leading apostrophe as text; without it, =1+1 would be run."""
    if column.dtype.is_numeric():
        return column
    text = as_text(column)
    is_formula = (text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)).fill_null(False)
    return ("'" + text).zip_with(is_formula, text).alias(column.name) if is_formula.any() else text


def delimited(blocks: Iterable[pl.DataFrame], separator: str = ",") -> Iterator[str]:
    for number, block in enumerate(blocks):
        safe = pl.DataFrame([_defused(column) for column in block])
        safe.columns = unique_names(_defused(pl.Series(block.columns)).to_list())
        yield safe.write_csv(separator=separator, include_header=not number)


def _fill_sheet(sheet: Any, blocks: Iterable[pl.DataFrame]) -> None:
    written = 0
    for block in blocks:
        lines: list[Sequence[str | float | None]] = list(zip(*map(_typed, block), strict=True))
        if not written:
            lines.insert(0, block.columns)
        for line in lines:
            for place, cell in enumerate(line):
                if isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * _LONGEST_CELL:
                    raise InputError(
                        f"A cell of '{block.columns[place]}' in row {written:,} is longer than the "
                        f"{_LONGEST_CELL:,} characters that a sheet allows. Save as CSV instead."
                    )
                if isinstance(cell, str):
                    sheet.write_string(written, place, cell)
                elif cell is not None:
                    sheet.write_number(written, place, cell)
            written += 1


def _write_workbook(blocks: Iterable[pl.DataFrame], stream: BinaryIO) -> None:
    """A full disk is an OSError, as for any other file, and no scratch file outlives it."""
    import xlsxwriter

    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    # After a failed write, xlsxwriter leaves its archive open, to write again when it is collected.
    packed = io.BytesIO()
    with TemporaryDirectory(prefix="modelacc-", ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, options | {"tmpdir": scratch})
        sheet = book.add_worksheet()
        try:
            _fill_sheet(sheet, blocks)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            (cause,) = error.args
            traceback.clear_frames(cause.__traceback__)  # Closes the archive while it still can.
            raise cause from None
        finally:
            with suppress(OSError):  # Windows cannot delete a file that is open.
                sheet.row_data_fh.close()
    stream.write(packed.getvalue())


def write_table(blocks: Iterable[pl.DataFrame], rows: int, stream: BinaryIO, kind: str) -> None:
    if kind != "xlsx":
        stream.write(b"\xef\xbb\xbf")  # Without the mark, Excel misreads UTF-8.
        stream.writelines(text.encode() for text in delimited(blocks))
    elif rows > SHEET_ROWS:
        raise InputError(f"A sheet holds at most {SHEET_ROWS:,} rows. Save these {rows:,} as CSV.")
    else:
        _write_workbook(blocks, stream)


def _typed(column: pl.Series) -> list[str | float | None]:
    """Numbers as numbers, but 007 and long ids as the text that they are."""
    text = as_text(column)
    numbers = text.cast(pl.Float64, strict=False)
    is_plain = (text.str.contains(_PLAIN_NUMBER) & numbers.is_finite()).fill_null(False)
    return [n if plain else t for t, n, plain in zip(text, numbers, is_plain, strict=True)]
