"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl

from modelacc_gui.data.conventions import is_known_name
from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.table import Table, unique_names
from modelacc_gui.errors import InputError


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


def _by_name(columns: Sequence[Any], rows: Sequence[Any]) -> list[dict[str, Any]]:
    return [dict(zip(map(str, columns), row, strict=True)) for row in rows]


def _of_lists(document: dict[str, Any]) -> list[Any]:
    """One list of records, or a list for each column."""
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    wrapped = [value for value in lists.values() if isinstance(value[0], dict)]
    if len(wrapped) == 1:
        return wrapped[0]
    longest = max(map(len, lists.values()))
    columns = {key: value for key, value in lists.items() if len(value) == longest}
    return _by_name(list(columns), list(zip(*columns.values(), strict=True)))


def _of_objects(document: dict[str, dict[str, Any]]) -> list[Any]:
    """pandas' orients "index" and "columns", which differ only in which keys are the names."""
    inner = list(dict.fromkeys(key for value in document.values() for key in value))
    are_rows = not any(map(is_known_name, document)) and not all(key.isdigit() for key in inner)
    if are_rows and (any(map(is_known_name, inner)) or len(inner) <= len(document)):
        return [{"index": key} | value for key, value in document.items()]
    return [{name: column.get(key) for name, column in document.items()} for key in inner]


def _records_in(document: Any) -> list[Any]:
    """The rows of a JSON document, in any of the shapes that pandas and web services write."""
    if isinstance(document, list):
        is_values = document and all(isinstance(row, list) for row in document)
        return _by_name(range(len(document[0])), document) if is_values else document
    if not isinstance(document, dict):
        return [document]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _by_name(document["columns"], document["data"])
    if any(isinstance(value, list) and value for value in document.values()):
        return _of_lists(document)
    if document and all(isinstance(value, dict) for value in document.values()):
        return _of_objects(document)
    return [document]


def read_json(data: bytes, name: str) -> Table:
    """The standard library's parser, since Python itself writes NaN, which polars refuses."""
    text = data.decode("utf-8-sig")
    decoder = json.JSONDecoder(strict=False)
    space = re.compile(r"(\s|\ufeff|(```|//|#).*)*")
    documents = []
    starts = []
    position = 0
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
