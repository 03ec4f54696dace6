"""A table that holds several curves under one another, and the rows of one of them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.labels import canonical, to_levels
from modelacc_gui.data.roles import CurveRoles
from modelacc_gui.data.search_names import EPOCH_NAME, STEP
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, Remedy, option
from modelacc_gui.wording import and_list, listing

Run = tuple[tuple[str, str], ...]
"""Columns, each with the value that it has in the rows of one curve."""


def is_by_epoch(roles: CurveRoles) -> bool:
    return names.named(roles.size or "", f"{EPOCH_NAME}|{STEP}")


def is_a_log(roles: CurveRoles) -> bool:
    """Whether one run is followed through training, with nothing averaged."""
    return is_by_epoch(roles) and not roles.fold


def run_from(rules: Sequence[str]) -> Run:
    """From rules as they are typed."""
    pairs = []
    for rule in rules:
        column, sign, value = rule.partition("=")
        if not sign:
            raise InputError(f"'{rule}' chooses no curve. Write COL=VALUE.")
        pairs.append((column.strip(), canonical(value)))
    return tuple(pairs)


def values_of(run: Run) -> str:
    return " · ".join(value or "(empty)" for _, value in run)


def _title_of(run: Run) -> str:
    return and_list([f"{column} = {value or '(empty)'}" for column, value in run])


def rows_in_runs(table: Table, columns: Sequence[str]) -> dict[Run, int]:
    """In the order of the file."""
    counts = Counter(zip(*(_cells(table, name) for name in columns), strict=True))
    return {tuple(zip(columns, values, strict=True)): rows for values, rows in counts.items()}


def other_runs(table: Table, run: Run) -> list[Caution]:
    """A word on which curve this is, if there are others."""
    runs = list(rows_in_runs(table, [column for column, _ in run]))
    if len(runs) < 2:
        return []
    following = runs[(runs.index(run) + 1) % len(runs)]
    options = " ".join(option("where", f"{column}={value}") for column, value in following)
    cause = f"Of the table's {len(runs):,} curves, this is that of {_title_of(run)}."
    return [Caution(cause, Remedy(f"For the next, use {options}.", ""))]


def rows_of(table: Table, run: Run) -> Table:
    for column, value in run:
        cells = _cells(table, column)
        if value not in cells:
            held = listing(dict.fromkeys(cells))
            raise InputError(f"'{column}' is never '{value}' in these rows. It holds {held}.")
        table = table.take(np.flatnonzero([cell == value for cell in cells]))
    return table


def _cells(table: Table, name: str) -> list[str]:
    levels = to_levels(table.column(name))
    values = (*levels.names, "")
    return [values[code] for code in levels.codes.tolist()]
