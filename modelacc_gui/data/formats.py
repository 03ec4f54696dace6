"""One reader for each format other than delimited text."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from modelacc_gui.data.conventions import is_known_name
from modelacc_gui.data.header import HEAD_ROWS, filled, find_header
from modelacc_gui.data.limits import check_limit, check_shape
from modelacc_gui.data.table import Source, Table, counted, listing, unique_names
from modelacc_gui.data.tidy import tidied
from modelacc_gui.errors import InputError


def _flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """Records within records become columns of their own."""
    while nested := [name for name, kind in frame.schema.items() if kind == pl.Struct]:
        frame = frame.unnest(nested, separator=".")
    wrapped = [column for column in frame if isinstance(column.dtype, pl.datatypes.BaseExtension)]
    frame = frame.with_columns(column.ext.storage() for column in wrapped)
    frame.columns = unique_names(frame.columns)
    return frame


def _scanned(scan: pl.LazyFrame, name: str) -> Table:
    check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()), name)
    return Table(_flattened(scan.collect()))


def read_parquet(data: bytes, name: str) -> Table:
    return _scanned(pl.scan_parquet(data), name)


def read_arrow(data: bytes, name: str) -> Table:
    return _scanned(pl.scan_ipc(data), name)


def read_arrow_stream(data: bytes, name: str) -> Table:
    return _scanned(pl.read_ipc_stream(data).lazy(), name)


def zip_members(data: bytes, name: str) -> list[str]:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    check_limit("bytes when unpacked", sum(member.file_size for member in members), name)
    return [member.filename for member in members]


def read_npz(data: bytes, name: str) -> Table:
    columns: dict[str, Any] = {}
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        for key in arrays.files:
            try:
                array = arrays[key]
            except ValueError:
                raise InputError(
                    f"The array '{key}' in {name} is damaged, or holds pickled objects, which are "
                    "never loaded. Save text with .astype(str)."
                ) from None
            array = array.astype(str) if array.dtype.kind == "S" else array
            if array.ndim == 2 and array.shape[1] > 1:
                columns |= {f"{key}_{place}": part for place, part in enumerate(array.T)}
            elif array.ndim in (1, 2):
                columns[key] = array.ravel()
    longest = max(map(len, columns.values()), default=0)
    check_shape(longest, len(columns), name)
    others = [key for key, array in columns.items() if len(array) != longest]
    notes = [f"Skipped arrays that do not have {longest:,} rows: {listing(others)}."] * bool(others)
    frame = pl.DataFrame({key: array for key, array in columns.items() if key not in others})
    return Table(_flattened(frame), notes=tuple(notes))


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
            raise InputError(f"The sheet '{chosen.name}' of {name} is empty: it has no rows.")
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


def _cell(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(value, f"{prefix}{key}.")
        else:
            cells[prefix + key] = _cell(value)
    return cells


def _from_records(records: list[Any], name: str, place: Callable[[int], str]) -> Table:
    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(f"In {name}, {place(row)} is not a JSON object with named fields.")
    rows = [_flat(record) for record in records]
    keys = list(dict.fromkeys(key for row in rows for key in row))
    check_shape(len(rows), len(keys), name)
    columns = [
        pl.Series(column, [row.get(key) for row in rows], pl.String)
        for key, column in zip(keys, unique_names(keys), strict=True)
    ]
    return Table(pl.DataFrame(columns), lambda row, _: place(row))


def _records_in(document: Any) -> list[Any]:
    """The rows of a JSON document, in any of the shapes that pandas and web services write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(map(str, document["columns"]), r, strict=True)) for r in document["data"]]
    lists = [value for value in values if isinstance(value, list) and value]
    if len(wrapped := [value for value in lists if isinstance(value[0], dict)]) == 1:
        return wrapped[0]
    if lists:
        longest = max(map(len, lists))
        keys = [
            key
            for key, value in document.items()
            if isinstance(value, list) and len(value) == longest
        ]
        return [{key: document[key][row] for key in keys} for row in range(longest)]
    if values and all(isinstance(value, dict) for value in values):
        if not any(map(is_known_name, document)) and not all(key.isdigit() for key in values[0]):
            return [{"index": key} | value for key, value in document.items()]
        return [{key: column.get(row) for key, column in document.items()} for row in values[0]]
    return [document]


def read_json(data: bytes, name: str) -> Table:
    """The standard library's parser, since Python itself writes NaN, which polars refuses."""
    text = data.decode("utf-8-sig")
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"(\s|\ufeff|(```|//|#).*)*")
    documents, starts, position = [], [], 0
    try:
        while (position := next(space.finditer(text, position)).end()) < len(text):
            starts.append(position)
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON at line {error.lineno}: {error.msg}.") from None
    if len(documents) == 1:
        return _from_records(_records_in(documents[0]), name, lambda row: f"record {row + 1}")
    lines = np.cumsum([text.count("\n", a, b) for a, b in zip([0, *starts], starts, strict=False)])
    return _from_records(documents, name, lambda row: f"line {lines[row] + 1}")


def read_arff(data: bytes, name: str) -> Table:
    """scipy's reader takes no strings and no Unicode; the data section is only quoted CSV."""
    names, rows, lines, in_data = [], [], [], False
    for number, line in enumerate(map(str.strip, data.decode("utf-8-sig").splitlines()), 1):
        if not line or line.startswith("%"):
            continue
        if not in_data:
            if found := re.match(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|\S+)""", line):
                names.append(found[1].strip("'\""))
            in_data = line.lower().startswith("@data")
            continue
        if line.startswith("{"):
            raise InputError(f"{name} is a sparse ARFF file. Save it in the dense form.")
        quote = next(iter(re.findall(r"""['"]""", line)), "'")
        row = next(
            csv.reader(
                [line],
                delimiter="," if "," in line else "\t",
                quotechar=quote,
                escapechar="\\",
                skipinitialspace=True,
            )
        )
        if len(row) != len(names):
            declared = counted(len(names), "attribute")
            raise InputError(f"Line {number} has {len(row)} cells but {name} declares {declared}.")
        rows.append(row)
        lines.append(number)
    frame = pl.DataFrame(rows, dict.fromkeys(unique_names(names), pl.String), orient="row")
    return Table(frame, lambda row, _: f"line {lines[row]}")
