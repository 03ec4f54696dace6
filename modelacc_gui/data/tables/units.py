"""Rows that belong to one item or query, and the table that has a row for each of those."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.keys import key_text
from modelacc_gui.data.labels import to_levels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.roles import SettledRoles
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Remedy
from modelacc_gui.metrics.arrays import Ints

_ROWS_TRIED_FIRST = 5_000


class Units(Struct, frozen=True, eq=False, dict=True):
    codes: Ints
    """Each row's unit. They are numbered in the order of their first rows."""
    firsts: Ints
    """Each unit's first row."""

    def __len__(self) -> int:
        return len(self.firsts)

    @classmethod
    def of_keys(cls, keys: pl.DataFrame) -> "Units":
        """Rows of one unit mostly stand together, so only the first of each run is looked up."""
        changes = pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))
        starts = np.union1d(keys.select(changes).to_series().arg_true().to_numpy(), [0])
        runs = pl.DataFrame([key_text(column) for column in keys[starts]])
        first_run = pl.col("\0").min().over(runs.columns)
        earliest = runs.with_row_index("\0").select(first_run).to_series().to_numpy()
        is_first = earliest == np.arange(len(starts))
        code_of_run = (np.cumsum(is_first, dtype=np.int32) - 1)[earliest]
        codes = np.repeat(code_of_run, np.diff(starts, append=len(keys)))
        return cls(codes, starts[is_first].astype(np.int32))

    @cached_property
    def _leaders(self) -> Ints:
        return self.firsts[self.codes]

    def first_stray(self, table: Table, name: str) -> int | None:
        """The first row whose cell is not that of its unit's first row."""
        for size in sorted({min(len(table), _ROWS_TRIED_FIRST), len(table)}):
            whole = table.column(name) if size == len(table) else table.head(size, [name])[name]
            column = as_text(whole) if whole.dtype == pl.Object else whole
            strays = column.ne_missing(column.gather(self._leaders[:size])).arg_true()
            if len(strays):
                return int(strays[0])
        return None


def units_by(table: Table, names: Sequence[str], noun: str) -> Units:
    """The first of the columns is the key, and may not be blank."""
    units = Units.of_keys(table.read(list(dict.fromkeys(filter(None, names)))))
    blank = key_text(table.cells(units.firsts, names[:1]).to_series()).is_null().arg_true()
    if len(blank):
        raise table.fault(int(units.firsts[blank[0]]), names[0], f"names no {noun}.")
    return units


def rows_by_model(table: Table, roles: SettledRoles) -> dict[str, Ints]:
    """Each model's rows in long form, in the order of their first. Some rows may be of none."""
    if not roles.model_column:
        return {"": np.arange(len(table), dtype=np.int32)}
    levels = to_levels(table.column(roles.model_column))
    check_limit("models", len(levels.names), f"The column '{roles.model_column}'")
    rows = {name: np.flatnonzero(levels.codes == code) for code, name in enumerate(levels.names)}
    return dict(sorted(rows.items(), key=lambda pair: pair[1][0]))


def model_name(level: str, model: str, is_alone: bool) -> str:
    """`is_alone` says that the level has no other model."""
    if not level:
        return model
    return level if is_alone else f"{level} {model}"


def shared_columns(
    table: Table, roles: SettledRoles, units: Units, names: Sequence[str], noun: str
) -> list[str]:
    """Those of the columns that say one thing of each unit. Its time is that of its first row."""
    shared = []
    for name in names:
        stray = None if name == roles.time else units.first_stray(table, name)
        if stray is None:
            shared.append(name)
            continue
        for role in ("weight", "count", "group", "series"):
            if name == getattr(roles, role):
                problem = f"differs within one {noun}, so it cannot be its {role}."
                raise table.fault(stray, name, problem, Remedy(f"For none, use {{{role}=}}."))
    return shared
