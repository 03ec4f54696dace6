"""Scores by training size, or by epoch."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import CurveRoles, Input
from modelacc_gui.data.search_names import EPOCH_NAME, STEP
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.scores import finite_scores, means_by, metric_name, training_means
from modelacc_gui.errors import Caution, InputError, as_cautions
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.wording import counted


@dataclass(frozen=True, eq=False)
class Curves:
    input: Input
    table: Table
    roles: CurveRoles
    metric: str
    sizes: Floats
    """Rising."""
    train: Floats
    test: Floats
    se: Floats
    warnings: tuple[Caution, ...]

    @property
    def is_by_epoch(self) -> bool:
        return names.named(self.roles.size or "", f"{EPOCH_NAME}|{STEP}")

    @property
    def sign(self) -> int:
        return 1 if self.roles.higher_is_better else -1


def build_curves(table: Table, roles: CurveRoles, origin: Input) -> Curves:
    if not roles.size or not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the size, the test scores, and which direction is better.")
    written = to_numbers(table, roles.size)
    scores = finite_scores(table, roles.values)
    # A logger also writes rows that have no epoch, such as those of the learning rate.
    is_unplaced = ~np.isfinite(written) & ~np.isnan(scores).all(axis=1)
    if is_unplaced.any():
        raise table.fault(int(is_unplaced.argmax()), roles.size, "is no size.")
    sizes, groups = np.unique(written, return_inverse=True)
    test = means_by(groups, scores)
    kept = test.count > 0
    if kept.sum() < 2:
        raise InputError(f"A curve needs scores at two values of '{roles.size}' at least.")
    is_by_epoch = names.named(roles.size, f"{EPOCH_NAME}|{STEP}")
    has_folds = bool(roles.fold) or len(roles.values) > 1 or not is_by_epoch
    warnings: list[str | Caution] = [*table.notes]
    if not is_by_epoch and (missing := int(np.isnan(scores).sum())):
        warnings.append(f"Left out {counted(missing, 'missing score')}.")
    return Curves(
        input=origin,
        table=table,
        roles=roles,
        metric=metric_name(roles.values),
        sizes=sizes[kept],
        train=training_means(table, roles, groups)[kept],
        test=test.mean[kept],
        se=test.se[kept] if has_folds else np.full(kept.sum(), np.nan),
        warnings=as_cautions(warnings),
    )
