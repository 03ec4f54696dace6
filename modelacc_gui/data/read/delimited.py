"""Reading CSV and its relatives. Every cell is kept as it was written."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from modelacc_gui.data.limits import check_limit, check_memory, check_shape
from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.read.footer import CELLS_OF_A_CASE, is_footer_text
from modelacc_gui.data.read.header import Row, filled
from modelacc_gui.data.read.text_layout import (
    Layout,
    layout_of,
    records_of,
    text_lines,
    too_many_cells,
)
from modelacc_gui.data.read.tidy import blank_rows, tidied
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError, Progress
from modelacc_gui.wording import counted

_HEAD_BYTES = 1 << 21
_BATCH_CELLS = 2_000_000
_LARGE = 200_000


_STARTS_A_CELL = rb"(?<![^\t;|, \r\n\xbf])"  # The last byte ends a byte order mark.
_ENDS_A_CELL = rb"(?![^\t;|, \r\n])"
_DOUBLED = re.compile(_STARTS_A_CELL + rb'"[^"]*(?:""[^"]*)*"' + _ENDS_A_CELL)
_ESCAPED = re.compile(_STARTS_A_CELL + rb'"[^"\\]*(?:\\.[^"\\]*)*"' + _ENDS_A_CELL, re.DOTALL)
_ESCAPE = re.compile(rb'\\["\\]')
_MEANINGS = {b'\\"': b'""', b"\\\\": b"\\"}


def _explains_every_quote(quoted_cell: re.Pattern[bytes], data: bytes) -> bool:
    return b'"' not in quoted_cell.sub(b"", data)


def has_escaped_quotes(data: bytes) -> bool:
    """Whether backslashes escape quotes.

    That is so only if the rules of CSV fail, under which a path may end in a backslash.
    """
    if b'\\"' not in data or _explains_every_quote(_DOUBLED, data):
        return False
    return _explains_every_quote(_ESCAPED, data)


def with_doubled_quotes(data: bytes) -> bytes:
    """A backslash outside quotes is left alone, since Spark escapes none there."""

    def doubled(cell: re.Match[bytes]) -> bytes:
        return _ESCAPE.sub(lambda escape: _MEANINGS[escape[0]], cell[0])

    return _ESCAPED.sub(doubled, data)


def read_delimited(data: bytes, name: str, progress: Progress) -> Table:
    if not has_escaped_quotes(data):
        return _read_text(data, name, progress)
    table = _read_text(with_doubled_quotes(data), name, progress)
    return table.noting('Read \\" inside quotes as an escaped quote, as Spark writes it.')


def _read_text(data: bytes, name: str, progress: Progress) -> Table:
    layout = layout_of(text_lines(io.BytesIO(data)), name)
    check_memory(_expected_rows(data), layout.width, name)
    regular = _read_regular(data, name, layout, progress) if layout.is_regular else None
    frame, notes = (
        _read_irregular(data, name, layout, progress) if regular is None else (regular, ())
    )

    def locate(row: int, _: str) -> str:
        breaks = pl.all().cast(pl.String).str.count_matches("\n", literal=True).sum()
        return f"line {layout.skipped + row + 1 + sum(frame.head(row).select(breaks).row(0))}"

    return tidied(Table(frame, locate).noting(*notes), layout.header)


def _read_regular(
    data: bytes, name: str, layout: Layout, progress: Progress
) -> pl.DataFrame | None:
    """The fast way, or None if the text breaks the rules of CSV anywhere."""
    expected = _expected_rows(data)
    scan = pl.scan_csv(
        data,
        has_header=False,
        separator=layout.separator,
        schema=layout.text_schema
        if expected > _LARGE
        else dict.fromkeys(layout.header.names, pl.String),
        skip_lines=layout.skipped,
        missing_columns="insert",
        raise_if_empty=False,
    )
    rows = 0
    batches = []
    try:
        for batch in scan.collect_batches(chunk_size=max(1_000, _BATCH_CELLS // layout.width)):
            batches.append(batch)
            rows += batch.height
            check_limit("rows", rows, name)
            progress(min(1.0, rows / expected))
        if not batches:
            return None
        frame = pl.concat(batches)
        return None if _has_short_lines(data, layout.separator, frame, layout.skipped) else frame
    except pl.exceptions.PolarsError:
        return None


def _has_short_lines(data: bytes, separator: str, frame: pl.DataFrame, skipped: int) -> bool:
    """polars pads a short line with nulls, just as if its last cells were empty."""
    if frame[frame.columns[-1]].null_count() <= len(blank_rows(Table(frame))):
        return False
    line = pl.first().str.replace_all('"[^"]*"', "")
    is_short = line.str.count_matches(separator, literal=True) < frame.width - 1
    lines = pl.scan_lines(data).slice(skipped)
    return bool(lines.select((is_short & line.str.contains(r"\S")).any()).collect().item())


def _checked_records(data: bytes, separator: str, skipped: int) -> Iterator[tuple[int, Row]]:
    """Each record with its first line number."""
    taken: list[str] = []

    def remembered(line: str) -> str:
        taken.append(line)
        return line

    number = skipped + 1
    for row in records_of(
        map(remembered, islice(text_lines(io.BytesIO(data)), skipped, None)), separator
    ):
        if len(taken) > 1:
            try:
                next(records_of(taken, separator, strict=True))
            except csv.Error:
                raise InputError(f"Line {number} opens a quote that is never closed.") from None
        yield number, row
        number += len(taken)
        taken.clear()


def _is_remark(row: Row) -> bool:
    """Whether a line with the wrong number of cells may be a footer's, and is no broken case."""
    return is_footer_text(row[0]) and sum(map(looks_numeric, row)) < CELLS_OF_A_CASE


def _read_irregular(
    data: bytes, name: str, layout: Layout, progress: Progress
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """Read text with stray quotes, mixed line ends or uneven rows, or name the line at fault."""
    width = layout.width
    separator = layout.separator
    schema = dict.fromkeys(layout.header.names, pl.String)
    records = _checked_records(data, separator, layout.skipped)
    expected = data.count(b"\n") + 1
    batches = [pl.DataFrame(schema=schema)]
    short = []
    done = 0
    overlong: tuple[int, Row] | None = None
    while batch := list(islice(records, max(100, 50_000 // width))):
        rows = []
        for line, row in batch:
            if overlong and len(row) == width and filled(row):
                raise too_many_cells(*overlong, width)
            if filled(row[width:]):
                if not _is_remark(row):
                    raise too_many_cells(line, row, width)
                overlong = (line, row)
                row = [separator.join(row)]
            elif 1 < len(row) < width and filled(row) and not is_footer_text(row[0]):
                if separator == " ":
                    raise InputError(
                        f"Line {line} has {len(row)} cells but the table has {width} columns. "
                        "Spaces cannot show which cell is empty: save the table as CSV."
                    )
                short.append(line)
            rows.append([cell or None for cell in row[:width]] + [None] * (width - len(row)))
        batches.append(pl.DataFrame(rows, schema, orient="row"))
        done += len(rows)
        check_shape(done, width, name)
        progress(min(1.0, done / expected))
    notes = [
        f"{counted(len(short), 'line')} had fewer cells than the header, first line {line}. "
        "The last cells were read as empty."
        for line in short[:1]
    ]
    return pl.concat(batches, rechunk=True), tuple(notes)


def _expected_rows(data: bytes) -> int:
    return len(data) * (data.count(b"\n", 0, _HEAD_BYTES) + 1) // min(len(data), _HEAD_BYTES)
