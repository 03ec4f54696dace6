"""Adding the columns of one table to the rows of another."""

from pathlib import Path

import polars as pl

from modelacc_gui.data.conventions import ID, MODEL_COLUMN, ROW_INDEX, TRUTH, named, rank_of
from modelacc_gui.data.keys import first_difference, first_repeat, key_text, positions_among
from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.table import Table, name_key, unique_names
from modelacc_gui.errors import InputError, Remedy
from modelacc_gui.records import replace
from modelacc_gui.wording import counted

_SHARED_KEYS = 0.9


def joined_names(table: Table, other: Table) -> dict[str, str]:
    """What each column of `other` is called once it stands beside those of `table`."""
    taken = set(map(name_key, table.columns))
    label = Path(other.source.name).stem
    wanted = [f"{name} ({label})" if name_key(name) in taken else name for name in other.columns]
    names = unique_names([*table.columns, *wanted])[len(table.columns) :]
    return dict(zip(other.columns, names, strict=True))


def _truth_copies(table: Table, other: Table, on: str | None, truth: str | None) -> set[str]:
    """The columns of `other` that repeat the truth of `table`."""
    own = set(map(name_key, table.columns))
    shared = {name for name in other.columns if name_key(name) in own}
    copies = {
        name
        for name in shared
        if rank_of(name, TRUTH[:3]) is not None or name_key(name) == name_key(truth or "")
    }
    # In a competition's submission, the prediction has the truth's own name.
    is_submission = on and len(table.columns) == 2 and copies == shared - {other.find(on)}
    return set() if is_submission else copies


def _matched_by_id(table: Table, other: Table, on: str) -> tuple[pl.Series, list[str]]:
    """Where each row of `table` is in `other`, and notes on those that are not."""
    here = table.source.name
    there = other.source.name
    is_long = any(named(name, MODEL_COLUMN) for name in table.columns)
    places = positions_among(_keys(table, on, may_repeat=is_long), _keys(other, on))
    matched = len(table) - places.null_count()
    if not matched:
        raise InputError(f"No '{on}' in {here} is also in {there}, so no row can be joined.")
    notes = [
        f"{counted(len(side) - matched, 'row')} of {name} had no match in {rest}."
        for side, name, rest in ((table, here, there), (other, there, here))
        if len(side) > matched
    ]
    return places, notes


def _share_an_id(table: Table, other: Table) -> bool:
    theirs = set(map(name_key, other.columns))
    return any(name_key(name) in theirs and rank_of(name, ID) is not None for name in table.columns)


def evident_key(table: Table, other: Table) -> str | None:
    """A column of both that tells each one's rows apart, and mostly holds the same values."""
    theirs = {name_key(name): name for name in other.columns}
    for name in table.columns:
        if name_key(name) not in theirs or rank_of(name, TRUTH) is not None:
            continue
        # A data frame's row labels may start anew in each file.
        if named(name, ROW_INDEX):
            continue
        here = key_text(table.column(name))
        there = key_text(other.column(theirs[name_key(name)]))
        if not (here.is_unique().all() and there.is_unique().all()):
            continue
        is_measured = here.str.contains(r"^-?\d*\.\d+$").any()
        shared = here.is_in(there.implode()).sum()
        if not is_measured and shared >= _SHARED_KEYS * min(len(here), len(there)):
            return name
    return None


def joined(table: Table, other: Table, on: str | None, truth: str | None) -> Table:
    """Add the columns of `other` to the rows of `table`, by id or else by row order."""
    here = table.source.name
    there = other.source.name
    copies = _truth_copies(table, other, on, truth)
    if on is not None:
        places, notes = _matched_by_id(table, other, on)
    elif len(table) == len(other) and (copies or not _share_an_id(table, other)):
        places = pl.int_range(len(table), eager=True)
        notes = [f"The rows of {there} were matched by their order."]
    else:
        raise InputError(
            f"{here} and {there} can be matched by row order only if they have the same rows "
            "and either the same truth column or no ids.",
            Remedy("Name an id column that both have ({on})."),
        )
    added = other.read(other.columns).select(pl.all().gather(places))
    for name in copies:
        row = first_difference(table, table.column(table.find(name)), added[name])
        if row is not None:
            raise table.fault(row, table.find(name), f"is '{added[row, name]}' in {there}.")
    added = added.drop(*copies)
    if on:
        added = added.drop(other.find(on))
    added = added.rename(joined_names(table, other), strict=False)
    check_shape(len(table), len(table.columns) + added.width, here)
    arrays = {key: parts for key, parts in other.arrays.items() if set(parts) <= set(added.columns)}

    def locate(row: int, column: str) -> str:
        if column in added.columns and places[row] is not None:
            return f"{other.locate(places[row], column)} of {there}"
        return table.locate(row, column)

    return replace(
        table.beside(added).noting(*other.notes, *notes),
        locate=locate,
        arrays={**table.arrays, **arrays},
    )


def _keys(table: Table, on: str, may_repeat: bool = False) -> pl.DataFrame:
    try:
        name = table.find(on)
    except InputError as error:
        raise error.within(table.source.name) from None
    keys = key_text(table.column(name)).alias("key").to_frame()
    if not may_repeat and (row := first_repeat(keys)) is not None:
        raise table.fault(
            row, name, f"is a duplicate id in {table.source.name}. Ids must be unique."
        )
    return keys
