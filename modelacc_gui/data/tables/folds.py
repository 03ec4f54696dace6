"""The candidates of a search, and their scores on the folds of a cross-validation."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.labels import to_levels
from modelacc_gui.data.numbers import numbers_or_nan, to_numbers
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.search_names import FIT_TIME, PARAMETER_PREFIX, are_optunas, spread_mate
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.parameters import Parameter, read_parameter
from modelacc_gui.data.tables.scores import (
    means_by,
    metric_name,
    scores_by_fold,
    scores_or_nan,
    training_scores,
)
from modelacc_gui.errors import Caution, InputError, as_cautions
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.wording import counted, listing

MOST_CANDIDATES = 100_000
_MOST_NAMED = 3
_DURATION = re.compile(r"(\d+) days? (\d+):(\d+):([\d.]+)")


class FoldScores(Struct, frozen=True, eq=False):
    """Each array has one entry for each candidate that competes."""

    input: Input
    table: Table
    roles: FoldRoles
    metric: str
    parameters: tuple[Parameter, ...]
    rows: Ints
    """A candidate's first row in the table."""
    names: list[str]
    mean: Floats
    se: Floats
    """NaN where the table has no fold scores."""
    deviation: Floats | None
    """The standard deviation over the folds, in a table that gives only that."""
    train_mean: Floats
    fit_seconds: Floats
    warnings: tuple[Caution, ...]
    by_fold: Floats | None = None
    """Candidates by folds, where every candidate has a score for the same ones."""

    @property
    def sign(self) -> int:
        return 1 if self.roles.higher_is_better else -1

    @property
    def tuned(self) -> list[Parameter]:
        return [each for each in self.parameters if each.column in self.roles.parameters]


def _codes(table: Table, columns: Sequence[str]) -> Ints:
    """Equal for rows that agree in all these columns."""
    keys = np.column_stack([to_levels(table.column(name)).codes for name in columns])
    return np.asarray(np.unique(keys, axis=0, return_inverse=True)[1])


def _refuse_repeats(table: Table, roles: FoldRoles) -> None:
    if not roles.fold or any(names.named(name, names.ROUND) for name in table.columns):
        return
    _, firsts = np.unique(_codes(table, [*roles.parameters, roles.fold]), return_index=True)
    if len(firsts) < len(table):
        row = int(np.setdiff1d(np.arange(len(table)), firsts)[0])
        raise table.fault(
            row, roles.fold, f"comes a second time for the same {listing(roles.parameters)}."
        )


def _competing(table: Table) -> tuple[Bools, list[str]]:
    """Scores on part of the data, or of a trial that was stopped, cannot be set against others."""
    if {"iter", "n_resources"} <= set(table.columns):
        rounds = to_numbers(table, "iter")
        is_last = rounds == np.nanmax(rounds)
        note = (
            f"Only the last round of the halving search competes: {is_last.sum():,} of "
            f"{len(table):,} rows."
        )
        return is_last, [] if is_last.all() else [note]
    if are_optunas(table.columns):
        is_done = (
            as_text(table.column("state")).str.ends_with("COMPLETE").fill_null(False).to_numpy()
        )
        note = f"Left out {counted((~is_done).sum(), 'trial')} that did not complete."
        return is_done, [] if is_done.all() else [note]
    return np.ones(len(table), bool), []


def _fit_seconds(table: Table, groups: Ints) -> Floats:
    column = Columns(table).first(FIT_TIME)
    seconds = np.full(len(table), np.nan)
    if column is not None and table.column(column).dtype == pl.Duration:
        seconds = table.column(column).dt.total_microseconds().to_numpy() / 1e6
    elif column is not None:
        parts = as_text(table.column(column)).str.extract_groups(_DURATION.pattern).struct.unnest()
        spelt_out = parts.cast(pl.Float64).to_numpy() @ [86_400, 3_600, 60, 1]
        seconds = np.where(
            np.isnan(spelt_out), numbers_or_nan(table, table.column(column)), spelt_out
        )
    return means_by(groups, seconds[:, None]).mean


def _names(table: Table, rows: Ints, tuned: list[Parameter], is_wide: bool) -> list[str]:
    """A lone parameter's value is name enough, unless candidates share it."""
    if len(tuned) > 1:
        return [
            ", ".join(f"{each.name} {each.text(n)}" for each in tuned) for n in range(len(rows))
        ]
    lone = tuned[0]
    if is_wide and len(set(lone.values)) < len(rows):
        if "params" in table.columns:
            return as_text(table.column("params")).gather(rows).to_list()
        return [lone.text(n) for n in range(len(rows))]
    return [
        "" if isinstance(value, int | float) else lone.text(n)
        for n, value in enumerate(lone.values)
    ]


def _is_summary(table: Table, roles: FoldRoles) -> bool:
    """Whether a row is a whole candidate, with one score."""
    if len(roles.values) > 1:
        return False
    counts = np.bincount(_codes(table, roles.parameters))
    if len(counts) == len(table):
        return True
    if roles.fold:
        return False
    has_spread = spread_mate(roles.values[0], table.columns) is not None
    if all(PARAMETER_PREFIX.match(name) for name in roles.parameters):
        return are_optunas(table.columns) or has_spread
    return has_spread and not _repeats_one_search(table, roles, counts)


def _repeats_one_search(table: Table, roles: FoldRoles, counts: Ints) -> bool:
    """Whether every candidate comes equally often, in rows that no other setting tells apart."""
    if len(counts) < 2 or counts.min() < counts.max():
        return False
    others = Columns(table).without(*roles.parameters)
    levelled = [
        name for name, column in others.items() if 1 < column.distinct <= len(column.texts) / 2
    ]
    return all(names.named(name, names.ROUND) for name in levelled)


def _has_every_score(roles: FoldRoles, groups: Ints, counts: Floats) -> Bools:
    """A mean over the folds that happened to work cannot be set against one over all of them.

    A fold that no candidate has a score for counts against none.
    """
    if roles.fold or len(roles.values) > 1:
        return np.asarray(counts == counts.max())
    return np.asarray(counts == np.bincount(groups))


def _left_out(table: Table, roles: FoldRoles, rows: Ints) -> str:
    described = [
        ", ".join(
            f"{PARAMETER_PREFIX.sub('', name)} {table.text_at(row, name) or 'none'}"
            for name in roles.parameters
        )
        for row in rows[:_MOST_NAMED].tolist()
    ]
    more = "; …" if len(rows) > _MOST_NAMED else ""
    return (
        f"Left out {counted(len(rows), 'candidate')} with missing or infinite scores "
        f"({'; '.join(described)}{more})."
    )


def _parameters(table: Table, roles: FoldRoles, rows: Ints, is_wide: bool) -> list[Parameter]:
    """The parameters that were tuned, and then those that a search held fixed."""
    columns = list(roles.parameters)
    if is_wide:
        columns += filter(PARAMETER_PREFIX.match, table.columns)
    return [read_parameter(table, name, roles, rows) for name in dict.fromkeys(columns)]


def _paired_scores(
    table: Table, roles: FoldRoles, groups: Ints, scores: Floats, kept: Bools
) -> Floats | None:
    folds = None
    if roles.fold and len(roles.values) == 1:
        folds = to_levels(table.column(roles.fold)).codes
    by_fold = scores_by_fold(groups, folds, scores)
    if by_fold is None:
        return None
    by_fold = by_fold[kept]
    by_fold = by_fold[:, ~np.isnan(by_fold).all(axis=0)]
    return None if by_fold.shape[1] < 2 or np.isnan(by_fold).any() else by_fold


def build_folds(table: Table, roles: FoldRoles, origin: Input) -> FoldScores:
    if not roles.parameters or not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the complexity, the scores, and which direction is better.")
    is_summary = _is_summary(table, roles)
    is_wide = is_summary or len(roles.values) > 1
    if not is_wide:
        _refuse_repeats(table, roles)
    groups = np.arange(len(table)) if is_wide else _codes(table, roles.parameters)
    if groups.max() >= MOST_CANDIDATES:
        raise InputError(f"A search may have at most {MOST_CANDIDATES:,} candidates.")
    competes, notes = _competing(table)
    scores = scores_or_nan(table, roles.values)
    test = means_by(groups, np.where(competes[:, None], scores, np.nan))
    if not test.count.any():
        raise InputError(f"No candidate has a finite score in {listing(roles.values)}.")
    kept = _has_every_score(roles, groups, test.count) & (test.count >= (1 if is_summary else 2))
    if not kept.any():
        raise InputError("A standard error needs the scores of at least two folds per complexity.")
    firsts = np.unique(groups, return_index=True)[1]
    failed = firsts[~kept & competes[firsts]]
    if len(failed):
        notes.append(_left_out(table, roles, failed))
    if missing := int(np.isnan(scores[competes & kept[groups]]).sum()):
        notes.append(f"Left out {counted(missing, 'missing score')}.")
    rows = firsts[kept]
    parameters = _parameters(table, roles, rows, is_wide)
    spread = spread_mate(roles.values[0], table.columns) if is_summary else None
    return FoldScores(
        by_fold=_paired_scores(table, roles, groups, scores, kept),
        input=origin,
        table=table,
        roles=roles,
        metric=metric_name(roles.values),
        parameters=tuple(parameters),
        rows=rows,
        names=_names(table, rows, parameters[: len(roles.parameters)], is_wide),
        mean=test.mean[kept],
        se=test.se[kept],
        deviation=to_numbers(table, spread)[rows] if spread else None,
        train_mean=means_by(groups, training_scores(table, roles)).mean[kept],
        fit_seconds=_fit_seconds(table, groups)[kept],
        warnings=as_cautions([*table.notes, *notes]),
    )
