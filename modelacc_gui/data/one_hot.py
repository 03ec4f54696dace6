"""A truth that is written as a 1 among 0s, and the column of classes that it stands for."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from modelacc_gui.data.labels import polarity, to_labels
from modelacc_gui.data.table import Table
from modelacc_gui.data.vectors import as_lists, to_vectors
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Bools, Floats

_OF_A_LIST = " (class)"
_ONE_OF = " or "


def class_column_of(table: Table, parts: Sequence[str]) -> str:
    """Its name says where it comes from, so that a saved review can make it again."""
    for name, own in table.arrays.items():
        if list(own) == list(parts):
            return name + _OF_A_LIST
    if len(parts) == 1:
        return parts[0] + _OF_A_LIST
    return _ONE_OF.join(parts)


def _own_parts(names: Sequence[str]) -> list[str]:
    """cat and cow, of true_cat and true_cow."""
    pieces = [re.split(r"([_ .:-]+)", name) for name in names]
    for end in (0, -1):
        while min(map(len, pieces)) > 1 and len({own[end] for own in pieces}) == 1:
            for own in pieces:
                own.pop(end)
    return ["".join(own) for own in pieces]


def sources_of(table: Table, name: str) -> Sequence[str]:
    """The columns from which a column of classes is made. Empty for a name of another kind."""
    whole = name.removesuffix(_OF_A_LIST)
    parts = table.arrays.get(whole, [whole]) if whole != name else name.split(_ONE_OF)
    try:
        return () if name in parts else [table.find(part) for part in parts]
    except InputError:
        return ()


def _flags(table: Table, name: str) -> Floats:
    """NaN where a cell is missing, and -1 where it is neither yes nor no."""
    labels = to_labels(table.column(name))
    meanings = [-1 if polarity(label) is None else polarity(label) for label in labels.names]
    return np.array([*meanings, np.nan], float)[labels.codes]


def _marks(table: Table, name: str) -> dict[str, Floats]:
    """Each class's 0s and 1s."""
    parts = sources_of(table, name)
    if len(parts) == 1 and as_lists(table.column(parts[0])).count():
        columns = to_vectors(table, parts[0])
    else:
        columns = [_flags(table, part) for part in parts]
    if name.endswith(_OF_A_LIST) or not parts:
        return {str(place): marks for place, marks in enumerate(columns)}
    return dict(zip(_own_parts(name.split(_ONE_OF)), columns, strict=True))


def _kinds_of_rows(marks: Floats) -> tuple[Bools, Bools]:
    """Which rows have one 1 among 0s, and which are blank."""
    is_hot = np.isin(marks, (0, 1)).all(axis=1) & (marks.sum(axis=1) == 1)
    return is_hot, np.asarray(np.isnan(marks).all(axis=1))


def is_one_hot(table: Table, name: str) -> bool:
    marks = _marks(table, name)
    if len(marks) < 2:
        return False
    is_hot, is_blank = _kinds_of_rows(np.column_stack(list(marks.values())))
    return bool(is_hot.any() and (is_hot | is_blank).all())


def with_class_column(table: Table, name: str | None) -> Table:
    """The table with a column such as 'y_true (class)', if the name is one of that kind."""
    if not name or name in table.columns or not (by_class := _marks(table, name)):
        return table
    marks = np.column_stack(list(by_class.values()))
    is_hot, is_blank = _kinds_of_rows(marks)
    if len(strange := np.flatnonzero(~is_hot & ~is_blank)):
        place = table.locate(int(strange[0]), name)
        raise InputError(f"The truth '{name}' needs one 1 among 0s, which {place} does not have.")
    classes = pl.Series(name, list(by_class)).gather(marks.argmax(axis=1))
    return table.beside([classes.set(pl.Series(is_blank), None)])
