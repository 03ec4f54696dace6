"""The quick way through a large file of JSON Lines whose records are flat and alike."""

import io
import json
from collections.abc import Sequence
from itertools import islice

import numpy as np
import polars as pl

from modelacc_gui.data.limits import check_memory, check_shape
from modelacc_gui.data.table import Table, unique_names

LARGE_BYTES = 1_000_000
_RECORDS_TRIED = 100
_BYTES_AT_ONCE = 1 << 16


def _schema(records: Sequence[object]) -> dict[str, type[pl.DataType]] | None:
    """The type in which to read each key.

    Only fractions are read as numbers: polars would cut 0.5 to fit a column of integers.
    """
    kinds: dict[str, set[type]] = {}
    for record in records:
        if not isinstance(record, dict):
            return None
        for key, value in record.items():
            kinds.setdefault(key, set()).add(type(value))
    if any(dict in found for found in kinds.values()):
        return None
    return {key: pl.Float64 if found == {float} else pl.String for key, found in kinds.items()}


def _keys_in(data: bytes) -> int:
    """Too many, if a text holds a quote and a colon. That only costs the slow way."""
    codes = np.frombuffer(data, np.uint8)
    count = 0
    for start in range(0, len(codes), _BYTES_AT_ONCE):
        part = codes[start : start + _BYTES_AT_ONCE + 1]
        count += int(np.count_nonzero((part[:-1] == ord('"')) & (part[1:] == ord(":"))))
    return count


def _lost_nothing(frame: pl.DataFrame, data: bytes) -> bool:
    """polars drops a key that it was not told of, and a value of the wrong type."""
    unread = _keys_in(data) - sum(frame.count().row(0))
    return unread == 0 or unread == data.count(b'":null') + data.count(b'": null')


def read_plain_lines(data: bytes, name: str) -> Table | None:
    """Read flat records quickly, or give None if the thorough reader is needed."""
    if len(data) < LARGE_BYTES:
        return None
    try:
        records = [json.loads(line) for line in islice(io.BytesIO(data), _RECORDS_TRIED)]
    except ValueError:
        return None
    schema = _schema(records)
    if not schema or len(records) == 1:
        return None
    # polars writes a list back as text without escaping its backslashes.
    has_lists = any(isinstance(value, list) for record in records for value in record.values())
    if has_lists and b"\\\\" in data:
        return None
    first_bytes = sum(map(len, islice(io.BytesIO(data), _RECORDS_TRIED)))
    check_memory(len(data) * len(records) // first_bytes, len(schema), name)
    try:
        frame = pl.scan_ndjson(data, schema=schema).collect()
    except pl.exceptions.PolarsError:
        return None
    if not _lost_nothing(frame, data):
        return None
    check_shape(frame.height, frame.width, name)
    frame.columns = unique_names(frame.columns)

    def locate(row: int, _: str) -> str:
        numbers = (number for number, line in enumerate(io.BytesIO(data), 1) if line.strip())
        return f"line {next(islice(numbers, row, None))}"

    return Table(frame, locate)
