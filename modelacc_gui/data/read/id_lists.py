"""Cells that hold a list of ids in order, such as those that were retrieved for a query."""

import ast
import json
import re
from contextlib import suppress

import polars as pl

from modelacc_gui.data.numbers import MISSING_LABELS
from modelacc_gui.data.table import Table, as_text

_ID_KEYS = ("id", "doc_id", "docid", "document_id", "chunk_id", "item_id", "item", "docno")
_BRACKETED = r"(?s)^(\[.*\]|\(.*\)|\{.*\}|set\(\))$"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*["]"""
_ONLY_QUOTED = re.compile(rf"(?:\s*(?:{_QUOTED}))+\s*", re.DOTALL)
_NUMPY_SCALAR = re.compile(rf"np\.\w+\(({_QUOTED}|[^()]*)\)")
_DELIMITERS = "|;,"
_UNREADABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


class _Unusable(Exception):
    """Says what is wrong with a cell."""


def _id_of(entry: object) -> str:
    """An entry may be a record with an id, or a pair of an id and its score."""
    if isinstance(entry, dict):
        entry = next((entry[key] for key in _ID_KEYS if key in entry), None)
    elif isinstance(entry, list | tuple) and len(entry) == 2 and isinstance(entry[1], float):
        entry = entry[0]
    if isinstance(entry, float) and entry.is_integer():
        entry = int(entry)
    if not isinstance(entry, str | int) or isinstance(entry, bool):
        raise _Unusable("holds an entry that is no id.")
    return str(entry).strip()


def _entries(cell: str) -> object:
    """Of a list as JSON, Python, numpy or Spark writes it."""
    with suppress(*_UNREADABLE):
        return json.loads(cell)
    inner = cell.removeprefix("set")[1:-1]
    # Python would join the texts of a numpy array, which has no commas, into one.
    if _ONLY_QUOTED.fullmatch(inner):
        cell = f"[{', '.join(re.findall(_QUOTED, inner, re.DOTALL))}]"
    elif cell[0] == "{" and ":" not in inner:
        cell = f"[{inner}]"
    if not re.search("['\"(:]", inner) or (cell[0] == "[" and not re.search("['\"(]", inner)):
        return inner.split(",") if "," in inner else inner.split()
    with suppress(*_UNREADABLE):
        return ast.literal_eval(_NUMPY_SCALAR.sub(r"\1", cell))
    raise _Unusable("is no whole list. It may have been cut short when it was saved.")


def _ids_in(entries: object) -> list[str]:
    if not isinstance(entries, list | tuple):
        raise _Unusable("is no list of ids.")
    ids = [each for each in map(_id_of, entries) if each]
    if "..." in ids:
        raise _Unusable("is a list that was cut short when it was saved.")
    return ids


def _delimited(text: pl.Series) -> pl.Series:
    marks = (mark for mark in _DELIMITERS if text.str.contains(mark, literal=True).any())
    entries = text.str.split(next(marks, _DELIMITERS[0]))
    return entries.list.eval(pl.element().str.strip_chars()).list.filter(pl.element() != "")


def _trimmed(column: pl.Series) -> pl.Series:
    text = as_text(column).str.strip_chars()
    return text.set(text.str.to_lowercase().is_in(MISSING_LABELS).fill_null(False), None)


def holds_lists(column: pl.Series) -> bool:
    """Whether most cells of a column, or of its sample, are lists or are written as lists."""
    if isinstance(column.dtype, pl.List | pl.Array):
        return True
    text = _trimmed(column).drop_nulls()
    return 2 * text.str.contains(_BRACKETED).sum() > len(text)


def id_lists(table: Table, name: str) -> pl.Series:
    """A column as lists of text, in the order written. A blank cell is null.

    Where no cell has brackets, the ids are split at |, ; or a comma, and a cell may be one id.
    """
    column = table.column(name)
    if isinstance(column.dtype, pl.List | pl.Array):
        inner = column.dtype.inner
        is_plain = inner.is_integer() or inner in (pl.String, pl.Categorical, pl.Null)
        if is_plain:
            lists = column.cast(pl.List(inner)).cast(pl.List(pl.String))
            return lists.list.eval(pl.element().str.strip_chars()).list.drop_nulls()
        cells = column.to_list()
    else:
        text = _trimmed(column)
        if not text.str.contains(r"^[\[({]|^set\(\)$").any():
            return _delimited(text)
        cells = text.to_list()
    found: list[list[str] | None] = []
    for row, cell in enumerate(cells):
        try:
            found.append(None if cell is None else _ids_in(_as_entries(cell)))
        except _Unusable as problem:
            raise table.fault(row, name, str(problem)) from None
    return pl.Series(name, found, pl.List(pl.String))


def _as_entries(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    if re.match(_BRACKETED, cell):
        return _entries(cell)
    if cell[0] in "[({":
        raise _Unusable("is a list that was cut short when it was saved.")
    return [cell]
