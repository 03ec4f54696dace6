"""Cells that hold a set of labels: delimited, or written as a list."""

import json
import re
from contextlib import suppress

import numpy as np

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.labels import canonical
from modelacc_gui.data.numbers import MISSING_LABELS

DELIMITERS = "|;, "
_LISTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,][^,]*)""")
_BRACKETED = re.compile(r"\s*[\[({].*[\])}]\s*|set\(\)", re.DOTALL)


def is_bracketed(cell: str) -> bool:
    return bool(_BRACKETED.fullmatch(cell))


def _list_entries(cell: str) -> list[str]:
    with suppress(ValueError, TypeError, RecursionError):
        return [str(entry) for entry in list(json.loads(cell))]
    inner = cell.strip().removeprefix("set")[1:-1]
    if "," not in inner and not re.search("['\"]", inner):  # As numpy prints numbers.
        return inner.split()
    return ["".join(found) for found in _LISTED.findall(inner)]


def labels_in(cell: str, delimiter: str) -> list[str] | None:
    """A cell's labels, in the order written.

    None if the cell says that it is missing; an empty one is a set.
    """
    if cell.strip() and cell.strip().lower() in MISSING_LABELS:
        return None
    entries = [cell]
    if is_bracketed(cell):
        entries = _list_entries(cell)
    elif delimiter:
        entries = cell.split(delimiter)
    return [label for label in map(canonical, entries) if label]


def is_multi_hot(column: Profile) -> bool:
    vectors = column.vectors
    return (
        vectors is not None
        and vectors.shape[1] > 1
        and bool(np.isin(vectors[~np.isnan(vectors)], (-1, 0, 1)).all())
    )
