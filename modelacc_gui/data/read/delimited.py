"""Reading CSV and its relatives. Every cell is kept as it was written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import TYPE_CHECKING

import polars as pl

from modelacc_gui.data.limits import LIMITS, check_limit, check_shape
from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.read.header import HEAD_ROWS, Header, Row, filled, find_header
from modelacc_gui.data.read.tidy import blank_rows, is_footer_text, tidied
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError, NoRows, NotText, Progress
from modelacc_gui.wording import counted, shorten

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = "\t;|, "
"""In order of preference: a comma is the likelier of two to be part of the data."""
_HEAD_BYTES = 1 << 21
_BATCH_CELLS = 2_000_000
_LARGE = 200_000

csv.field_size_limit(1 << 27)


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline="")


def _records(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _evidence(lines: list[str], separator: str) -> int:
    """How many rows this separator splits alike, with an unbroken run of them counted twice."""
    rows = [row for row in _records(lines, separator) if filled(row)]
    widths = [len(row) for row in rows]
    usual, count = Counter(reversed(widths)).most_common(1)[0] if widths else (1, 0)
    if separator == " ":
        cells = [cell for row in rows[len(rows) // 2 :] for cell in row]
        if any(re.search(r"[\t;|]|,$", c) or ("," in c and not looks_numeric(c)) for c in cells):
            return 0
    runs = [len(list(run)) for width, run in groupby(widths) if width == usual]
    return count + max(runs) if usual > 1 else 0


def _separator(lines: list[str]) -> str:
    """csv.Sniffer is misled by titles and decimal commas, so consistency decides."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        lines[0] = "\n"
        return declared[1]
    return max(_SEPARATORS, key=lambda separator: _evidence(lines, separator) or separator == ",")


def read_delimited(data: bytes, name: str, progress: Progress) -> Table:
    head = list(islice(_lines(data), HEAD_ROWS))
    if "".join(head).count("\0") > max(2, len(head)):
        raise NotText(name)
    separator = _separator(head) if head else ","
    reader = _records(head, separator)
    rows, ends = [], [0]
    for row in reader:
        rows.append(row)
        ends.append(reader.line_num)
    if not any(map(filled, rows)):
        raise NoRows(f"{name} is empty: it has no rows.")
    check_limit("columns", max(map(len, rows)), name)
    header = find_header(rows)
    skipped = ends[header.first_data_row]
    is_from_r = head[max(0, skipped - 1)].startswith('"')
    if (
        separator == ","
        and not is_from_r
        and len(header.cells) > len(rows[header.first_data_row - 1]) > 0
    ):
        _refuse_split_decimals(rows[header.first_data_row :], skipped)
    frame = None
    notes: tuple[str, ...] = ()
    if separator != " " and not re.search(r'\r(?!\n)| "', "".join(head)):
        frame = _read_regular(data, name, separator, header, skipped, progress)
    if frame is None:
        frame, notes = _read_irregular(data, name, separator, header, skipped, progress)
    cells = frame

    def locate(row: int, _: str) -> str:
        breaks = pl.all().cast(pl.String).str.count_matches("\n", literal=True).sum()
        return f"line {skipped + row + 1 + sum(cells.head(row).select(breaks).row(0))}"

    return tidied(Table(frame, locate).noting(*notes), header)


def _refuse_split_decimals(rows: Sequence[Row], skipped: int) -> None:
    """One cell too many may be R's row names, or a decimal comma that nobody quoted."""
    data = [row for row in rows if filled(row)]
    if all(any(a.strip().isdigit() and b.isdigit() for a, b in pairwise(row)) for row in data):
        raise _too_many_cells(skipped + 1, data[0], len(data[0]) - 1)


def _too_many_cells(line: int, row: Row, width: int) -> InputError:
    return InputError(
        f"Line {line} has {len(row)} cells but the table has {counted(width, 'column')}: "
        f"'{shorten(' | '.join(row))}'. A cell that holds the separator needs quotes around it."
    )


def _read_regular(
    data: bytes, name: str, separator: str, header: Header, skipped: int, progress: Progress
) -> pl.DataFrame | None:
    """The fast way, or None if the text breaks the rules of CSV anywhere."""
    if not separator.isascii():
        return None
    scan = pl.scan_csv(
        data,
        has_header=False,
        separator=separator,
        schema=dict.fromkeys(header.names, pl.String),
        skip_lines=skipped,
        missing_columns="insert",
        raise_if_empty=False,
    )
    width, rows, batches = len(header.names), 0, []
    expected = len(data) * (data.count(b"\n", 0, _HEAD_BYTES) + 1) / min(len(data), _HEAD_BYTES)
    try:
        if expected > _LARGE:
            head = scan.head(HEAD_ROWS).collect()
            repetitive = [c.name for c in head if c.n_unique() < HEAD_ROWS / 10]
            scan = scan.cast(dict.fromkeys(repetitive, pl.Categorical))
            if expected > LIMITS["rows"] / 2:
                check_shape(scan.select(pl.len()).collect().item(), width, name)
        for batch in scan.collect_batches(chunk_size=max(1_000, _BATCH_CELLS // width)):
            batches.append(batch)
            rows += batch.height
            check_shape(rows, width, name)
            progress(min(1.0, rows / expected))
        frame = pl.concat(batches) if batches else None
        return None if frame is None or _has_short_lines(data, separator, frame, skipped) else frame
    except pl.exceptions.PolarsError:
        return None


def _has_short_lines(data: bytes, separator: str, frame: pl.DataFrame, skipped: int) -> bool:
    """polars pads a short line with nulls, just as if its last cells were empty."""
    if frame[frame.columns[-1]].null_count() <= len(blank_rows(frame)):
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
    for row in _records(map(remembered, islice(_lines(data), skipped, None)), separator):
        if len(taken) > 1:
            try:
                next(_records(taken, separator, strict=True))
            except csv.Error:
                raise InputError(f"Line {number} opens a quote that is never closed.") from None
        yield number, row
        number += len(taken)
        taken.clear()


def _read_irregular(
    data: bytes, name: str, separator: str, header: Header, skipped: int, progress: Progress
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """For stray quotes, mixed line ends and uneven rows, and to name the line at fault."""
    width, schema = len(header.names), dict.fromkeys(header.names, pl.String)
    records, expected = _checked_records(data, separator, skipped), data.count(b"\n") + 1
    batches, short, done = [pl.DataFrame(schema=schema)], [], 0
    overlong: tuple[int, Row] | None = None
    while batch := list(islice(records, max(100, 50_000 // width))):
        rows = []
        for line, row in batch:
            if overlong and len(row) == width and filled(row):
                raise _too_many_cells(*overlong, width)
            if filled(row[width:]):
                if not is_footer_text(row[0]):
                    raise _too_many_cells(line, row, width)
                overlong, row = (line, row), [separator.join(row)]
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
