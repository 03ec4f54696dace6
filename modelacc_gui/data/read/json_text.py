"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable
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
