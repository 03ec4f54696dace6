"""What the first lines of a CSV file say about the rest: its separator and its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise
from statistics import fmean
from typing import TYPE_CHECKING, BinaryIO

import polars as pl
from msgspec import Struct

from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import looks_numeric
from modelacc_gui.data.read.header import HEAD_ROWS, Header, Row, filled, find_header
from modelacc_gui.errors import InputError, NoRows, NotText
from modelacc_gui.wording import counted, cut_off

if TYPE_CHECKING:
    from _csv import Reader

_HEAD_CELLS = 30_000
_FEWEST_HEAD_ROWS = 30
_FEWEST_TELLING_ROWS = 10
"""Under a wrong separator, a stray quote may swallow all but a few rows."""

csv.field_size_limit(1 << 27)
# In order of preference: a comma is the likelier of two to be part of the data.
_SEPARATORS = "\t;|, "


def records_of(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _evidence(lines: list[str], separator: str) -> float:
    """The share of rows that this separator splits alike, with an unbroken run counted twice.

    A count would favour a wrong separator, which takes each line of a quoted cell for a row.
    """
    rows = [row for row in records_of(lines, separator) if filled(row)]
    widths = [len(row) for row in rows]
    usual, count = Counter(reversed(widths)).most_common(1)[0] if widths else (1, 0)
    if separator == " ":
        cells = [cell for row in rows[len(rows) // 2 :] for cell in row]
        if any(re.search(r"[\t;|]|,$", c) or ("," in c and not looks_numeric(c)) for c in cells):
            return 0
    runs = [len(list(run)) for width, run in groupby(widths) if width == usual]
    return (count + max(runs)) / max(len(rows), _FEWEST_TELLING_ROWS) if usual > 1 else 0


def _separator(lines: list[str]) -> str:
    """csv.Sniffer is misled by titles and decimal commas, so consistency decides."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        lines[0] = "\n"
        return declared[1]
    evidence = {separator: _evidence(lines, separator) for separator in _SEPARATORS}
    best = max(evidence, key=evidence.__getitem__)
    return best if evidence[best] else ","


def _refuse_split_decimals(rows: Sequence[Row], skipped: int) -> None:
    """One cell too many may be R's row names, or a decimal comma that nobody quoted."""
    data = [row for row in rows if filled(row)]
    if all(any(a.strip().isdigit() and b.isdigit() for a, b in pairwise(row)) for row in data):
        raise too_many_cells(skipped + 1, data[0], len(data[0]) - 1)


def too_many_cells(line: int, row: Row, width: int) -> InputError:
    return InputError(
        f"Line {line} has {len(row)} cells but the table has {counted(width, 'column')}: "
        f"'{cut_off(' | '.join(row), 60)}'. A cell that holds the separator needs quotes around it."
    )


class Layout(Struct, frozen=True, dict=True):
    separator: str
    header: Header
    skipped: int
    """How many lines come before the first row of data."""
    first_rows: Sequence[Row]
    is_regular: bool
    """Whether the first lines follow the rules of CSV as polars reads them."""

    @property
    def width(self) -> int:
        return len(self.header.names)

    @property
    def row_bytes(self) -> float:
        """About how long a row is, from the first ones."""
        return fmean(len(row) + sum(map(len, row)) for row in self.first_rows if row)

    def first_cells(self, name: str) -> list[str]:
        place = self.header.names.index(name)
        return [row[place] for row in self.first_rows if place < len(row)]

    @cached_property
    def text_schema(self) -> dict[str, type[pl.DataType]]:
        """Cells that come again and again are held once."""
        schema: dict[str, type[pl.DataType]] = {}
        for name in self.header.names:
            cells = self.first_cells(name)
            schema[name] = pl.Categorical if 3 * len(set(cells)) < len(cells) else pl.String
        return schema


def text_lines(stream: BinaryIO) -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, "utf-8-sig", newline="")


def _head(lines: Iterator[str]) -> list[str]:
    """Fewer lines of a wide table, which say as much."""
    head = list(islice(lines, _FEWEST_HEAD_ROWS))
    width = max((line.count(mark) for line in head[-1:] for mark in "\t;|,"), default=0) + 1
    wanted = min(HEAD_ROWS, _HEAD_CELLS // width)
    return head + list(islice(lines, max(0, wanted - len(head))))


def layout_of(lines: Iterator[str], name: str) -> Layout:
    head = _head(lines)
    if "".join(head).count("\0") > max(2, len(head)):
        raise NotText(name)
    separator = _separator(head) if head else ","
    reader = records_of(head, separator)
    rows = []
    ends = [0]
    for row in reader:
        rows.append(row)
        ends.append(reader.line_num)
    if not any(map(filled, rows)):
        raise NoRows(f"{name} is empty: it has no rows.")
    check_limit("columns", max(map(len, rows)), name)
    header = find_header(rows)
    skipped = ends[header.first_data_row]
    is_from_r = head[max(0, skipped - 1)].startswith('"')
    has_spare_cell = len(header.cells) > len(rows[header.first_data_row - 1]) > 0
    if separator == "," and has_spare_cell and not is_from_r:
        _refuse_split_decimals(rows[header.first_data_row :], skipped)
    is_odd = separator == " " or not separator.isascii() or re.search(r'\r(?!\n)| "', "".join(head))
    return Layout(
        separator=separator,
        header=header,
        skipped=skipped,
        first_rows=rows[header.first_data_row :],
        is_regular=not is_odd,
    )
