"""The columns of a large CSV file, parsed from the file a block at a time."""

import hashlib
import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import BinaryIO

import numpy as np
import polars as pl

from modelacc_gui.data.numbers import MISSING_NUMBERS
from modelacc_gui.data.read.file_version import FileVersion
from modelacc_gui.data.read.gathered import Gathered, joined
from modelacc_gui.data.read.line_index import row_ends
from modelacc_gui.data.read.side_by_side import ended, side_by_side
from modelacc_gui.data.read.text_layout import Layout
from modelacc_gui.data.store import Store
from modelacc_gui.errors import Progress
from modelacc_gui.metrics.arrays import Ints

_BLOCK_BYTES = 1 << 23
_SPAN_BYTES = 512
_SPARE_ROOM = 1.1
_MOST_SPANS_SOUGHT = 100_000
_MOST_ROWS_OF_A_PAGE = 256
_PLAIN_FRACTION = re.compile(r"(-?\d+(\.\d+)?([eE][-+]?\d+)?)?")


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """Whole rows, from where the file stands."""
    while True:
        start = file.tell()
        file.seek(_BLOCK_BYTES, os.SEEK_CUR)
        size = _BLOCK_BYTES + len(file.readline())
        file.seek(start)
        block = file.read(size)
        if not block:
            return
        if b'"' in block and block.count(b'"') % 2:
            block += _rest_of_quote(file)
        yield block


def _rest_of_quote(file: BinaryIO) -> bytes:
    rest = bytearray()
    is_open = True
    while is_open and len(rest) < _BLOCK_BYTES and (line := file.readline()):
        rest += line
        is_open = line.count(b'"') % 2 == 0
    return bytes(rest)


def _holds_fractions(cells: Sequence[str]) -> bool:
    """Whole numbers may be classes or ids, whose spelling matters."""
    is_varied = 3 * len(set(cells)) > len(cells)
    has_fraction = any("." in cell and not cell.endswith(".0") for cell in cells)
    return is_varied and has_fraction and all(map(_PLAIN_FRACTION.fullmatch, cells))


class TextStore(Store):
    def __init__(self, version: FileVersion, layout: Layout) -> None:
        super().__init__(layout.header.names, height=0)
        self._version = version
        self._layout = layout
        self._span = max(1, round(_SPAN_BYTES / layout.row_bytes))
        """How many rows are found together. An index of every row would rival the data in size."""
        self._bounds: Ints = np.zeros(1, np.int64)
        """Where in the file each span starts, and the last one ends."""
        self._page = (b"", pl.DataFrame())

    def index(self, expected: Sequence[str], is_fingerprinted: bool, progress: Progress) -> bool:
        """Check the file, and parse the expected columns. False if it is irregular."""
        digest = hashlib.sha256()
        fractions = self._fractions_among(expected)
        size = self._version.path.stat().st_size

        def hashed(block: bytes) -> bytes:
            if is_fingerprinted:
                digest.update(block)
            return block

        def examine(block: bytes) -> tuple[Ints, pl.DataFrame] | None:
            ends = self._row_ends(block)
            if ends is None:
                return None
            frame = self._parse_with_numbers(block, expected, fractions)
            return (ends, frame) if len(frame) == len(ends) else None

        with self._version.opened() as file:
            for _ in range(self._layout.skipped):
                hashed(file.readline())
            reached = file.tell()
            bounds: list[Ints] = [np.array([reached], np.int64)]
            gathered = Gathered(fractions, round(_SPARE_ROOM * size / self._layout.row_bytes))
            for found in side_by_side(examine, map(hashed, _blocks(file))):
                if found is None:
                    return False
                ends, frame = found
                last_of_a_span = (-self.height - 1) % self._span
                bounds.append(reached + ends[last_of_a_span :: self._span])
                gathered.add(frame)
                reached += int(ends[-1])
                self.height += len(ends)
                progress(min(1.0, reached / size))
        if is_fingerprinted:
            self._version.fingerprint = digest.hexdigest()
        self._bounds = np.concatenate([*bounds, [reached]])
        self._adopt(gathered)
        return self.height > 0

    def _row_ends(self, block: bytes) -> Ints | None:
        return row_ends(block, self._layout.separator, self._layout.width)

    def line_of(self, row: int) -> int:
        """Counted only when a cell is at fault."""
        span, place = divmod(row, self._span)
        ends = self._row_ends(self._text_of(np.array([span])))
        assert ends is not None
        start = int(self._bounds[span] + np.append(0, ends)[place])
        lines = 1
        with self._version.opened() as file:
            file.seek(0)
            while (left := start - file.tell()) and (block := file.read(min(left, _BLOCK_BYTES))):
                lines += block.count(b"\n")
        return lines

    def prepare(self, names: Sequence[str]) -> None:
        with self._reading:
            lacking = [
                name for name in names if name not in self._kept and name not in self.numbers
            ]
            if not lacking:
                return
            fractions = self._fractions_among(lacking)
            gathered = Gathered(fractions, self.height)
            parse = partial(self._parse_with_numbers, names=lacking, fractions=fractions)
            for frame in self._each_block(parse):
                gathered.add(frame)
            self._adopt(gathered)

    def _fractions_among(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if _holds_fractions(self._layout.first_cells(name))]

    def _adopt(self, gathered: Gathered) -> None:
        self.numbers.update(gathered.numbers())
        self._kept = self._kept | gathered.texts()

    def _each_block(self, parse: Callable[[bytes], pl.DataFrame]) -> Iterator[pl.DataFrame]:
        with self._version.opened() as file:
            file.seek(int(self._bounds[0]))
            yield from side_by_side(parse, _blocks(file))

    def _load(self, names: Sequence[str]) -> pl.DataFrame:
        return joined(list(self._each_block(lambda block: self._parse(block, names))))

    def _load_rows(self, rows: Ints, names: Sequence[str]) -> pl.DataFrame:
        if not len(rows):
            return pl.DataFrame(schema={name: self._layout.text_schema[name] for name in names})
        if len(rows) <= _MOST_ROWS_OF_A_PAGE:
            return self._page_of(rows)[list(names)]
        if np.count_nonzero(np.diff(rows // self._span) > 1) > _MOST_SPANS_SOUGHT:
            return pl.DataFrame(self.read(names))[rows]
        return self._sought(rows, names)

    def _page_of(self, rows: Ints) -> pl.DataFrame:
        """The table asks for the same rows of one column after another."""
        asked, frame = self._page
        if asked != rows.tobytes():
            frame = self._sought(rows, self.names)
            self._page = (rows.tobytes(), frame)
        return frame

    def _sought(self, rows: Ints, names: Sequence[str]) -> pl.DataFrame:
        """Parse the spans that hold the rows, and keep those rows."""
        spans, span_of_row = np.unique(rows // self._span, return_inverse=True)
        pieces = math.ceil((self._bounds[spans + 1] - self._bounds[spans]).sum() / _BLOCK_BYTES)
        blocks = map(self._text_of, np.array_split(spans, min(len(spans), pieces)))
        frame = pl.concat(side_by_side(lambda block: self._parse(block, names), blocks))
        return frame[span_of_row * self._span + rows % self._span]

    def _text_of(self, spans: Ints) -> bytes:
        """Spans that follow each other are read together."""
        gaps = np.flatnonzero(np.diff(spans) > 1)
        starts = self._bounds[spans[np.append(0, gaps + 1)]]
        ends = self._bounds[spans[np.append(gaps, -1)] + 1]
        runs = []
        with self._version.opened() as file:
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                file.seek(start)
                runs.append(file.read(end - start))
        return ended(b"".join(runs))

    def _parse(
        self, block: bytes, names: Sequence[str], fractions: Sequence[str] = ()
    ) -> pl.DataFrame:
        scan = pl.scan_csv(
            block,
            has_header=False,
            separator=self._layout.separator,
            schema=self._layout.text_schema | dict.fromkeys(fractions, pl.Float64),
            missing_columns="insert",
            raise_if_empty=False,
        )
        # Blocks are parsed side by side already, and streaming one only adds work.
        return scan.select(pl.selectors.by_name(names)).collect(engine="in-memory")

    def _parse_with_numbers(
        self, block: bytes, names: Sequence[str], fractions: Sequence[str]
    ) -> pl.DataFrame:
        """A column stays text if any cell of it is neither a plain number nor missing."""
        with suppress(pl.exceptions.ComputeError):
            return self._parse(block, names, fractions)
        frame = self._parse(block, names)
        for name in fractions:
            text = frame[name].cast(pl.String)
            values = text.cast(pl.Float64, strict=False)
            unread = text.filter(values.is_null()).drop_nulls()
            if unread.str.to_lowercase().is_in(MISSING_NUMBERS).all():
                frame = frame.with_columns(values)
        return frame
