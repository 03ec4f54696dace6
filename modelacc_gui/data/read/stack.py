"""Putting rows that have no truth yet below the labelled rows that they follow."""

from collections.abc import Iterable

import polars as pl

from modelacc_gui.data.labels import to_labels
from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import NoSuchColumn


def lacks_truth(table: Table, truth: str) -> bool:
    try:
        return not to_labels(table.column(table.find(truth))).names
    except NoSuchColumn:
        return True


def stacked(earlier: Table, later: Table, needed: Iterable[str]) -> Table:
    """`needed` are the columns that the later rows must have."""
    renames = {later.find(name): name for name in needed}
    parts = [earlier.read(earlier.columns), later.read(later.columns).rename(renames)]
    shared = [name for name in earlier.columns if name in parts[1].columns]
    differing = [name for name in shared if parts[0][name].dtype != parts[1][name].dtype]
    parts = [
        part.with_columns(as_text(part[name]) for name in differing)
        for part in (parts[0], parts[1][shared])
    ]
    check_shape(len(earlier) + len(later), len(earlier.columns), later.source.name)

    def locate(row: int, column: str) -> str:
        if row < len(earlier):
            return f"{earlier.locate(row, column)} of {earlier.source.name}"
        return later.locate(row - len(earlier), column)

    note = (
        f"{later.source.name} has no truth. Only its flag rate, drift and estimates are about "
        f"it; measured figures are those of {earlier.source.name}."
    )
    both = Table(
        pl.concat(parts, how="diagonal"),
        locate=locate,
        source=later.source,
        arrays=earlier.arrays,
        earlier_rows=len(earlier),
    )
    return both.noting(note, *later.notes)
