"""How rows belong together: in the parts of a split, and in groups."""

import numpy as np
import polars as pl

from modelacc_gui.data.keys import key_text
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.splits import Split, kinds_of
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import InputError, Remedy
from modelacc_gui.metrics.arrays import Ints

_MOST_PARTS = 50


def split_of(table: Table, name: str, rows: Ints | None) -> Split:
    levels = to_levels(table.column(name))
    if len(levels.names) > _MOST_PARTS:
        raise InputError(
            f"'{name}' has {len(levels.names):,} values, which is too many for the parts of "
            "a split.",
            Remedy("Name another column with {split}."),
        )
    codes = levels.codes if rows is None else levels.codes[rows]
    present = Labels(codes + 1, ("", *levels.names)).without_absent()
    return Split(name, present.codes, present.names, kinds_of(name, present.names))


def groups_of(table: Table, name: str, rows: Ints | None) -> Ints:
    """A row with an empty cell is a group of its own."""
    column = table.column(name)
    if rows is not None:
        column = column.gather(rows)
    ranks = column.rank("dense") if column.dtype.is_integer() else _ranks_of_keys(as_text(column))
    codes = np.array(ranks.fill_null(0).to_numpy(), np.int32) - 1
    is_alone = codes < 0
    codes[is_alone] = codes.max() + 1 + np.arange(np.count_nonzero(is_alone))
    return codes


def _ranks_of_keys(texts: pl.Series) -> pl.Series:
    """Each spelling is tidied and sorted once, however many rows its group has."""
    spellings = texts.unique()
    ranks = key_text(spellings).rank("dense")
    return texts.replace_strict(spellings, ranks, return_dtype=ranks.dtype)
