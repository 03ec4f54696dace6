"""A list of numbers in each cell, as deep-learning tools write class scores."""

import re

import polars as pl

from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import MISSING_NUMBERS
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.wording import counted

_WRAPPING = r"(?:np\.float\d+|tensor|array|DenseVector)\(|,?\s*(?:dtype|device)=[^,)]*|[\[\](){}*]"
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_LOOKS_LIKE_ONE = re.compile(
    r"\s*((tensor|array|"
    rf"DenseVector)\()?[\[({{]+\s*(np\.float\d+\()?{_NUMBER}.*|\*?{_NUMBER}(,\*?{_NUMBER})+(?<=\d)\s*",
    re.DOTALL,
)


def looks_like_vector(cell: str) -> bool:
    """A bare 0,5 is a decimal comma, so without brackets it takes Weka's star or a point."""
    is_marked = not re.fullmatch(r"[-+\d,\s]*|[\d.]*,\d*|[\d,]*\.\d*", cell)
    return is_marked and bool(_LOOKS_LIKE_ONE.fullmatch(cell))


def as_lists(column: pl.Series) -> pl.Series:
    """Null for a missing cell, and a null in the list for whatever is not a number."""
    if isinstance(column.dtype, pl.List | pl.Array):
        return column.cast(pl.List(pl.Float64), strict=False)
    text = as_text(column).str.strip_chars()
    text = text.set(text.str.to_lowercase().is_in(MISSING_NUMBERS).fill_null(False), None)
    parts = text.str.replace_all(_WRAPPING, " ").str.extract_all(r"[^\s,;]+")
    return parts.cast(pl.List(pl.Float64), strict=False)


def to_vectors(table: Table, name: str) -> list[Floats]:
    """One array for each position, with NaN where a cell is missing."""
    lists = as_lists(table.column(name))
    lengths = lists.list.len()
    if lengths.null_count() == len(lists):
        raise InputError(f"The column '{name}' is empty in every row.")
    width = int(lengths.drop_nulls()[0])
    check_limit("classes", width, f"The column '{name}'")
    for is_wrong, problem in (
        (lists.list.drop_nulls().list.len() < lengths, "is not a list of numbers."),
        (
            (lengths != width) | (lengths == 0),
            f"does not hold {counted(width, 'number')}, as the first cell does.",
        ),
    ):
        if is_wrong.any():
            raise table.fault(int(is_wrong.fill_null(False).arg_max() or 0), name, problem)
    return [lists.list.get(place).to_numpy() for place in range(width)]
