"""Runs and qrels in other forms than TREC's: BEIR's tables, and nested JSON dictionaries."""

import codecs
import re
from collections.abc import Sequence

import msgspec
import numpy as np
import polars as pl

from modelacc_gui.data.conventions import is_known_name
from modelacc_gui.data.limits import check_limit, check_memory
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.read.trec import QRELS, RUN, is_named_qrels
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.records import replace

_BEIR_COLUMNS = ["query-id", "corpus-id", "score"]
_NESTED = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{')
_NAMED_RUN = re.compile(r"(?<![a-z])run(?![a-z])", re.IGNORECASE)
_QUERY_ID = re.compile(r"q(uery)?[-_]?\d+", re.IGNORECASE)
_ITEM_ID = re.compile(r"d(oc)?[-_]?\d+", re.IGNORECASE)
_HIGHEST_GRADE = 10
_FULLEST_GRID = 0.5
"""Queries have their own items, whereas the rows of a table share their columns."""
_KEYS_CHECKED = 50


def _with_roles(frame: pl.DataFrame, tool: str, name: str) -> Table:
    """Query, item and a number, which is a relevance or a run's score."""
    values = frame["score"].drop_nulls().to_numpy()
    are_grades = bool(((values == np.round(values)) & (values <= _HIGHEST_GRADE)).all())
    is_named_run = bool(_NAMED_RUN.search(name))
    if is_named_qrels(name) or (are_grades and not is_named_run):
        log = replace(QRELS, tool=f"{tool} qrels")
        return Table(frame.rename({"score": "relevance"}), log=log)
    return Table(frame, log=replace(RUN, tool=f"{tool} run"))


def with_beir_roles(table: Table, name: str) -> Table:
    """Any other table is given back as it is."""
    if sorted(table.columns) != sorted(_BEIR_COLUMNS):
        return table
    columns = {
        "query": as_text(table.column("query-id")).str.strip_chars().cast(pl.Categorical),
        "item": as_text(table.column("corpus-id")).str.strip_chars(),
        "score": pl.Series(to_numbers(table, "score"), nan_to_null=True),
    }
    return replace(
        _with_roles(pl.DataFrame(columns), "BEIR", name),
        locate=lambda row, _: table.locate(row, "score"),
        source=table.source,
        notes=table.notes,
    )


def _is_ranking(queries: Sequence[str], items: pl.Series, name: str) -> bool:
    """pandas writes a table in the same shape, by rows or by columns."""
    if is_named_qrels(name):
        return True
    first_queries = queries[:_KEYS_CHECKED]
    first_items = items.head(_KEYS_CHECKED).to_list()
    if all(map(_QUERY_ID.fullmatch, first_queries)) and all(map(_ITEM_ID.fullmatch, first_items)):
        return True
    for keys in (first_queries, first_items):
        if 2 * sum(map(is_known_name, keys)) >= len(keys):
            return False
    return len(items) <= _FULLEST_GRID * len(queries) * items.n_unique()


def read_nested_ranking(data: bytes, name: str) -> Table | None:
    """{query: {item: number}}, as ranx and pytrec_eval take it, or None for any other JSON."""
    if not _NESTED.match(data):
        return None
    decoder = msgspec.json.Decoder(dict[str, float])
    items = []
    values = []
    try:
        text = data.removeprefix(codecs.BOM_UTF8)
        queries = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        check_memory(text.count(b":"), 2, name)
        for listed in map(decoder.decode, queries.values()):
            items.append(pl.Series(list(listed), dtype=pl.String))
            values.append(np.fromiter(listed.values(), float, len(listed)))
    except msgspec.DecodeError:
        return None
    item = pl.concat(items, rechunk=True)
    if not len(item) or not _is_ranking(list(queries), item, name):
        return None
    check_limit("rows", len(item), name)
    places = np.repeat(np.arange(len(queries), dtype=np.uint32), list(map(len, values)))
    query = pl.Series(list(queries), dtype=pl.Categorical).gather(places)
    frame = pl.DataFrame({"query": query, "item": item, "score": np.concatenate(values)})
    table = _with_roles(frame, "JSON", name)
    return replace(table, locate=lambda row, _: f"item '{item[row]}' of query '{query[row]}'")
