"""Which series each row is of, by one column or by several."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.table import Table

BETWEEN_KEYS = " / "
_EMPTY = "(empty)"


def _crossed(outer: Labels, inner: Labels) -> Labels:
    """The pairs that some row holds. An empty cell is a value like any other here."""
    outer_names = (_EMPTY, *outer.names)
    inner_names = (_EMPTY, *inner.names)
    joint = (outer.codes.astype(np.int64) + 1) * len(inner_names) + inner.codes + 1
    held, codes = np.unique(joint, return_inverse=True)
    pairs = (divmod(code, len(inner_names)) for code in held.tolist())
    names = tuple(
        outer_names[first] + BETWEEN_KEYS + inner_names[second] for first, second in pairs
    )
    return Labels(codes, names)


def series_in(table: Table, columns: Sequence[str]) -> Labels:
    """For every row of the table. With no column, all are of one series."""
    if not columns:
        return Labels(np.zeros(len(table), np.int16), ("",))
    return reduce(_crossed, (to_levels(table.column(name)) for name in columns))
