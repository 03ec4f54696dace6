"""Scores of candidates on the folds of a cross-validation."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.conventions import SPLIT_COLUMN
from modelacc_gui.data.labels import Labels, to_levels
from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, as_cautions
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.wording import counted, listing


@dataclass(frozen=True, eq=False)
class FoldScores:
    input: Input
    table: Table
    roles: FoldRoles
    metric: str
    candidates: tuple[tuple[str, float, Floats], ...]
    """Each candidate's name, complexity and fold scores."""
    warnings: tuple[Caution, ...]

    @property
    def higher_is_better(self) -> bool:
        return bool(self.roles.higher_is_better)


def finite_scores(table: Table, columns: tuple[str, ...]) -> Floats:
    scores = np.column_stack([to_numbers(table, name) for name in columns])
    for row, place in np.argwhere(np.isinf(scores))[:1].tolist():
        raise table.fault(row, columns[place], "is infinite.")
    return scores


def _refuse_repeats(table: Table, first: Floats, second: Labels, column: str, what: str) -> None:
    _, firsts = np.unique(np.column_stack([first, second.codes]), axis=0, return_index=True)
    if len(firsts) < len(first):
        row = int(np.setdiff1d(np.arange(len(first)), firsts)[0])
        raise table.fault(row, column, f"comes a second time for the same {what}.")


def build_folds(table: Table, roles: FoldRoles, origin: Input) -> FoldScores:
    if not roles.complexity or not roles.values or roles.higher_is_better is None:
        raise InputError("Choose the complexity, the scores, and which direction is better.")
    complexity = to_numbers(table, roles.complexity)
    if "max" in names.words(roles.complexity):  # scikit-learn leaves max_depth=None empty.
        complexity = np.where(np.isnan(complexity), np.inf, complexity)
    if np.isnan(complexity).any():
        raise table.fault(int(np.isnan(complexity).argmax()), roles.complexity, "is no complexity.")
    scores = finite_scores(table, roles.values)
    if len(roles.values) > 1:
        named = table.column("params") if "params" in table.columns else complexity
        is_grid = len(set(complexity)) < len(complexity)
        labels = [str(name) if is_grid else "" for name in named]
        groups = list(zip(labels, complexity.tolist(), scores, strict=True))
    else:
        if roles.fold and not any(names.named(name, names.ROUND) for name in table.columns):
            folds = to_levels(table.column(roles.fold))
            _refuse_repeats(table, complexity, folds, roles.fold, f"'{roles.complexity}'")
        check_limit("columns", len(levels := np.unique(complexity)), f"'{roles.complexity}'")
        groups = [("", level, scores[complexity == level, 0]) for level in levels.tolist()]
    candidates = [
        (name or "no limit" * (level == np.inf), level, values[~np.isnan(values)])
        for name, level, values in groups
    ]
    usable = tuple(candidate for candidate in candidates if len(candidate[2]) > 1)
    if not usable:
        raise InputError("A standard error needs the scores of at least two folds per complexity.")
    warnings: list[str | Caution] = [*table.notes]
    if missing := int(np.isnan(scores).sum()):
        warnings.append(f"Left out {counted(missing, 'missing score')}.")
    if thin := [f"{level:g}" for _, level, values in candidates if len(values) < 2]:
        warnings.append(f"Left out complexity {listing(thin)}, with fewer than two fold scores.")
    split = SPLIT_COLUMN.fullmatch(roles.values[0])
    metric = (split[1] or "score") if split else roles.values[0]
    return FoldScores(origin, table, roles, metric, usable, as_cautions(warnings))
