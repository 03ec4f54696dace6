"""Scores by training size, or by epoch."""

import numpy as np
from msgspec import Struct

from modelacc_gui.data.labels import to_levels
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import CurveRoles, Input
from modelacc_gui.data.runs import is_a_log, is_by_epoch, other_runs, rows_of
from modelacc_gui.data.search_names import is_held_out
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.scores import (
    means_by,
    metric_name,
    scores_by_fold,
    scores_or_nan,
    training_scores,
)
from modelacc_gui.data.training_logs import (
    after_training,
    has_diverged,
    latest_training,
    replaced_rows,
)
from modelacc_gui.errors import Caution, InputError, as_cautions, causes
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, digits


class Curves(Struct, frozen=True, eq=False):
    input: Input
    table: Table
    roles: CurveRoles
    metric: str
    sizes: Floats
    """Rising."""
    train: Floats
    test: Floats
    se: Floats
    has_diverged: bool
    """Whether the log goes on past the last size, with scores that are not finite."""
    warnings: tuple[Caution, ...]
    by_fold: Floats | None = None
    """Sizes by folds, with NaN where a score is missing."""

    @property
    def is_by_epoch(self) -> bool:
        return is_by_epoch(self.roles)

    @property
    def may_be_of_training(self) -> bool:
        """A log with one plain loss holds that of the rows that it was trained on."""
        is_alone = self.is_by_epoch and not self.roles.train_value
        return is_alone and not any(map(is_held_out, self.roles.values))

    @property
    def sign(self) -> int:
        return 1 if self.roles.higher_is_better else -1


def build_curves(whole: Table, roles: CurveRoles, origin: Input) -> Curves:
    roles = replace(roles, run=tuple(pair for pair in roles.run if pair[0] != roles.fold))
    if not roles.size or not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the size, the test scores, and which direction is better.")
    table = rows_of(whole, roles.run)
    written = to_numbers(table, roles.size)
    scores = scores_or_nan(table, roles.values)
    training = training_scores(table, roles)
    is_tested = np.asarray(~np.isnan(scores).all(axis=1))
    # A logger also writes rows that have no epoch, such as those of the learning rate.
    is_placed = np.isfinite(written)
    if (is_tested & ~is_placed).any():
        raise table.fault(int((is_tested & ~is_placed).argmax()), roles.size, "is no size.")
    is_log = is_a_log(roles)
    is_used = is_placed & ~after_training(table, written)
    notes: list[Caution] = []
    if is_log:
        is_trained = ~np.isnan(training).all(axis=1)
        replaced, notes = replaced_rows(
            roles.size, written, is_tested & is_used, is_trained & is_used
        )
        is_used &= ~replaced
    elif not is_by_epoch(roles) and (missing := int(np.isnan(scores).sum())):
        notes.append(Caution(f"Left out {counted(missing, 'missing or infinite score')}."))
    sizes, groups = np.unique(written, return_inverse=True)
    test = means_by(groups, np.where(is_used[:, None], scores, np.nan))
    train = means_by(groups, np.where(is_used[:, None], training, np.nan)).mean
    kept = test.count > 0
    if kept.sum() < 2:
        cause = f"A curve needs scores at two values of '{roles.size}' at least. {causes(notes)}"
        raise InputError(cause.strip())
    last = sizes[kept][-1]
    diverges = is_log and has_diverged(table, roles.values[0], written, last)
    if diverges:
        notes.append(
            Caution(f"'{roles.values[0]}' is not finite after {roles.size} {digits(last, 10)}.")
        )
    folds = to_levels(table.column(roles.fold)).codes if roles.fold else None
    by_fold = scores_by_fold(groups, folds, np.where(is_used[:, None], scores, np.nan))
    return Curves(
        by_fold=None if by_fold is None else by_fold[kept],
        input=origin,
        table=whole,
        roles=roles,
        metric=metric_name(roles.values),
        sizes=sizes[kept],
        train=latest_training(train, kept) if is_log else train[kept],
        test=test.mean[kept],
        se=test.se[kept],
        has_diverged=diverges,
        warnings=as_cautions([*table.notes, *other_runs(whole, roles.run), *notes]),
    )
