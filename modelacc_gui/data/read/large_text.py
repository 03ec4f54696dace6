"""Opening a large CSV file without parsing the columns that have no role."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from modelacc_gui.data.conventions import ID, TRUTH, is_model_name, rank_of
from modelacc_gui.data.limits import check_limit, check_memory
from modelacc_gui.data.read.file_version import FileVersion
from modelacc_gui.data.read.text_layout import Layout, layout_of, text_lines
from modelacc_gui.data.read.text_store import TextStore
from modelacc_gui.data.read.tidy import tidied
from modelacc_gui.data.table import Needs, Source, Table, name_key
from modelacc_gui.errors import Progress
from modelacc_gui.records import replace

_CHEAP_CELLS = 4_000_000


def _expected_columns(layout: Layout, named: Collection[str], rows: int) -> list[str]:
    """The columns that will probably have a role. A wrong bet costs only time."""
    keys = set(map(name_key, named))
    columns = layout.header.names
    asked = [name for name in columns if name_key(name) in keys]
    truths = [name for name in columns if rank_of(name, TRUTH[:3]) is not None]
    models = [] if any(map(is_model_name, asked)) else list(filter(is_model_name, columns))
    ids = [name for name in columns if rank_of(name, ID[:1]) is not None and rows < _CHEAP_CELLS]
    return list(dict.fromkeys([*truths[:1], *asked, *models, *truths, *ids])) or columns[:1]


def read_large_text(path: Path, needs: Needs, progress: Progress) -> Table | None:
    """Read a large text file, parsing few of its columns.

    None if the text breaks the rules of CSV anywhere: the thorough reader then says where.
    """
    version = FileVersion(path)
    with path.open("rb") as file, text_lines(file) as lines:
        layout = layout_of(lines, path.name)
    if not layout.is_regular or not layout.first_rows or layout.width == 1:
        return None
    rows = round(path.stat().st_size / layout.row_bytes)
    expected = _expected_columns(layout, needs.columns, rows)
    check_memory(rows, len(expected) // 2, path.name)
    store = TextStore(version, layout)
    begun = version.begun_fingerprint()
    try:
        if not store.index(expected, needs.fingerprint and begun is None, progress):
            return None
    except pl.exceptions.PolarsError:
        return None
    if begun is not None:
        version.fingerprint = begun.result()
    check_limit("rows", store.height, path.name)
    table = replace(
        Table.on(store),
        locate=lambda row, _: f"line {store.line_of(row)}",
        source=Source(fingerprint=version.fingerprint),
    )
    texts = [name for name in expected if name not in store.numbers]
    return tidied(table, layout.header, probe=next(iter(texts), expected[0]))
