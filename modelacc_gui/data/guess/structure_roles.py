"""Guessing how rows belong together: their ids, folds, split and groups."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.time_roles import time_column, with_time
from modelacc_gui.data.keys import key_text
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Recast, Roles, roles_of
from modelacc_gui.data.splits import kind_of_flag, kind_of_value
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.records import replace, with_fields

STRUCTURE_REASONS = {
    "split": "its values name parts",
    "time": "it holds dates",
    "group": "its values repeat",
    "model_column": "rows repeat under it",
}
"""The other roles of this kind go by their names."""
_SPLIT = r"(data )?(split|set|subset|partition)"
_MOST_PARTS = 8
_ROWS_CHECKED = 50_000
_AS_OFTEN_A_CATEGORY = "key"
_FEWEST_UNNAMED_GROUPS = 20
"""With fewer values, a column such as store_id is more likely a category to break down by."""
_MOST_ROWS_OF_A_CASE = 10
_FEWEST_NAMED_IN_WORDS = 5
_COUNTING_SHARE = 0.6
_RISING_SHARE = 0.95


def is_split(column: Profile) -> bool:
    if column.is_fractional or not 2 <= column.distinct <= _MOST_PARTS:
        return False
    values = sorted(column.labels)
    if all(polarity(value) is not None for value in values):
        return kind_of_flag(column.name) is not None and len(values) == 2
    kinds = [kind_of_value(value) for value in values]
    known = [kind for kind in kinds if kind != "other"]
    is_telling = "train" in known or names.named(column.name, _SPLIT)
    is_mostly_known = len(known) == len(kinds) or (is_telling and 2 * len(known) > len(kinds))
    return len(set(known)) > 1 and is_mostly_known


def _split_column(columns: Columns) -> str | None:
    return next((name for name, column in columns.items() if is_split(column)), None)


def _checked_rows(table: Table, roles: Roles, candidates: Sequence[str]) -> pl.DataFrame:
    """The first rows and some from all through, of one model if the table is in long form."""
    rows = np.union1d(np.arange(min(len(table), _ROWS_CHECKED)), table.sample_rows)
    wanted = [*candidates, roles.truth, roles.fold, roles.split, roles.model_column]
    frame = table.cells(rows, list(dict.fromkeys(filter(None, wanted))))
    if roles.model_column:
        models = as_text(frame[roles.model_column])
        frame = frame.filter(models.eq_missing(models[0]))
    return frame


def _is_restarting_counter(frame: pl.DataFrame, name: str, roles: Roles) -> bool:
    """Whether a column counts up, with the same number for cases with different truths."""
    numbers = as_text(frame[name]).cast(pl.Float64, strict=False)
    steps = numbers.diff()
    counts_up = (steps == 1).sum() >= _COUNTING_SHARE * (len(frame) - 1)
    if not (steps == 0).any():  # A counter may have gaps, where rows were sampled.
        counts_up |= (steps > 0).sum() >= _RISING_SHARE * (len(frame) - 1)
    if not counts_up or not roles.truth:
        return bool(counts_up)
    truths = frame.group_by(name).agg(pl.col(roles.truth).n_unique().alias("\0"))["\0"]
    if (truths == 1).all():
        return False
    if not names.named(name, names.ENTITY):
        return True
    within = roles.fold or roles.split
    if not within:
        return False
    starts = frame.with_columns(numbers).group_by(within).agg(pl.col(name).min())[name]
    return starts.n_unique() == 1 and numbers.min() in (0, 1) and bool(roles.fold)


def group_column(table: Table, roles: Roles) -> str | None:
    """An id whose values repeat."""
    candidates = _group_candidates(table, roles)
    if not candidates:
        return None
    frame = _checked_rows(table, roles, candidates)
    for name in candidates:
        keys = key_text(frame[name]).drop_nulls()
        is_an_id = name == roles.id and not names.named(name, _AS_OFTEN_A_CATEGORY)
        is_of_cases = is_an_id or names.named(name, names.ENTITY)
        fewest = 2 if is_of_cases else _FEWEST_UNNAMED_GROUPS
        if fewest <= keys.n_unique() < len(keys) and not _is_restarting_counter(frame, name, roles):
            return name
    return None


def _group_candidates(table: Table, roles: Roles) -> list[str]:
    """A name such as patient goes before any other."""
    taken = set(roles.columns) - {roles.id, roles.series}
    free = [name for name in table.columns if name not in taken]
    entities = [name for name in free if names.named(name, names.ENTITY)]
    others = [
        name
        for name in free
        if names.named(name, names.ANY_ID) and not names.named(name, names.CATEGORY_ID)
    ]
    candidates = dict.fromkeys([*entities, *filter(None, [roles.id, roles.series]), *others])
    return [name for name in candidates if _could_identify(Profile(table, name))]


def _could_identify(column: Profile) -> bool:
    """A student may be a yes or a no, and a customer new or old."""
    if column.is_fractional:
        return False
    if names.named(column.name, names.ANY_ID) or column.distinct >= _FEWEST_NAMED_IN_WORDS:
        return True
    if all(polarity(label) is not None for label in column.labels):
        return False
    return all(re.search(r"\d", label) for label in column.labels)


def with_keys(roles: Roles, columns: Columns) -> Roles:
    """Add the time, the split, the fold and the id, and take them out of `columns`."""
    roles = with_time(roles, columns)
    if roles.split is None:
        roles = replace(roles, split=columns.claim(_split_column(columns)))
    for role, about in roles_of(Roles).items():
        if about.names and getattr(roles, role) is None:
            roles = with_fields(roles, {role: columns.claim(columns.first(about.names))})
    if roles.fold is None:
        fold = columns.holding_only("id|id 2|split", names.FOLD_VALUE)
        roles = replace(roles, fold=columns.claim(fold))
    if roles.id is None:
        roles = replace(roles, id=columns.claim(_id_column(columns)))
    return roles


def _id_column(columns: Columns) -> str | None:
    ids = []
    for name in columns.best(names.ID):
        is_outcome = names.rank_of(name, names.TRUTH) is not None or names.says_output(name)
        is_model = names.named(name, names.MODEL_COLUMN)
        is_of_a_pixel = names.named(name, "row") and columns.first("col(umn)?") is not None
        if is_outcome or is_model or is_of_a_pixel:
            continue
        if not (names.says_truth(name) or columns[name].is_fractional):
            ids.append(name)
    finest = max(ids, key=lambda name: columns[name].distinct, default=None)
    return None if finest is None or _is_a_category(columns[finest]) else finest


def _is_a_category(column: Profile) -> bool:
    """A few shops with many rows each are no cases."""
    rows = len(column.table)
    if column.distinct <= 2 < rows:
        return True
    if names.named(column.name, f"{names.ID[0]}|{names.ENTITY}"):
        return False
    return column.distinct < min(_FEWEST_UNNAMED_GROUPS, rows / _MOST_ROWS_OF_A_CASE)


def offers(roles: Roles, columns: Columns) -> tuple[Caution, ...]:
    """Guesses that were not made when these roles were chosen. They are never applied unasked."""
    free = columns.without(*roles.columns)
    found = []
    if roles.split is None and (split := _split_column(free)):
        cause = f"'{split}' seems to split the rows, but all of them are judged together."
        found.append(_offer(cause, "Use the Split", replace(roles, split=split)))
    if roles.group is None and (group := group_column(columns.table, roles)):
        cause = f"Values of '{group}' repeat, but the rows are taken as independent."
        found.append(_offer(cause, "Count Groups", replace(roles, group=group)))
    if roles.time is None and (time := time_column(free)):
        cause = f"'{time}' holds dates, but the rows are not followed over time."
        found.append(_offer(cause, "Use the Dates", replace(roles, time=time)))
    return tuple(found)


def _offer(cause: str, button: str, roles: Roles) -> Caution:
    return Caution(cause, Remedy("", button, Recast(roles)))
