"""Repeated predictions: the same points, predicted by models trained on different sets."""

import numpy as np
from msgspec import Struct

from modelacc_gui.data.labels import Labels, in_order, to_labels, to_levels
from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.numbers import looks_numeric, to_numbers
from modelacc_gui.data.roles import WHAT_IS_NEEDED, Input, RoundRoles
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.classes import present, spelling_map
from modelacc_gui.errors import Caution, InputError, Remedy, as_cautions
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.records import replace
from modelacc_gui.wording import counted


class RoundGroup(Struct, frozen=True, eq=False):
    """One model's arrays of rounds by points, with NaN where a round skipped a point."""

    name: str
    complexity: float | None
    points: tuple[str, ...]
    predicted: Floats
    truth: Floats
    true_value: Floats | None


class Rounds(Struct, frozen=True, eq=False):
    input: Input
    table: Table
    roles: RoundRoles
    groups: tuple[RoundGroup, ...]
    warnings: tuple[Caution, ...]


def _levels(table: Table, name: str | None, otherwise: Labels) -> Labels:
    if not name:
        return otherwise
    levels = to_levels(table.column(name))
    if (levels.codes < 0).any():
        raise table.fault(int(levels.codes.argmin()), name, "is empty, but every row needs one.")
    return levels


def _values(table: Table, roles: RoundRoles, warnings: list[str | Caution]) -> dict[str, Floats]:
    """The truth and the predictions, as numbers or as class codes."""
    wanted = [roles.truth or "", *roles.predictions]
    if roles.loss == "squared":
        values = {n: to_numbers(table, n) for n in filter(None, [*wanted, roles.true_value])}
        for name, column in values.items():
            if np.isinf(column).any():
                raise table.fault(int(np.isinf(column).argmax()), name, "is infinite.")
        return values
    labels = {name: to_labels(table.column(name)) for name in wanted}
    class_of, notes = spelling_map(present(labels[wanted[0]]), {n: labels[n] for n in wanted[1:]})
    warnings += notes
    place = {name: code for code, name in enumerate(in_order(set(class_of.values())))}
    check_shape(1, len(place), "The list of classes")
    codes = {n: each.recode(lambda label: place[class_of[label]]) for n, each in labels.items()}
    return {name: np.where(column < 0, np.nan, column) for name, column in codes.items()}


def build_rounds(table: Table, roles: RoundRoles, origin: Input) -> Rounds:
    if not roles.truth or not roles.predictions or not roles.loss or (roles.round and not roles.id):
        raise InputError(WHAT_IS_NEEDED)
    warnings: list[str | Caution] = [*table.notes]
    single = Labels(np.zeros(len(table), np.int16), ("",))
    values = _values(table, roles, warnings)
    groups = _levels(table, roles.complexity, single)
    rounds = _levels(table, roles.round, single)
    in_rows = Labels(np.arange(len(table)), tuple(map(str, range(1, len(table) + 1))))
    points = _levels(table, roles.id, in_rows)
    is_graded = bool(roles.complexity) and all(map(looks_numeric, groups.names))
    grades = to_numbers(table, roles.complexity or "") if is_graded else None
    # Where a column numbers the rounds, each column of predictions is a model.
    models = [(name,) for name in roles.predictions] if roles.round else [roles.predictions]
    built = []
    for columns in models:
        own_roles = replace(roles, predictions=columns)
        own = []
        for code, name in enumerate(groups.names):
            rows = np.flatnonzero(groups.codes == code)
            grade = None if grades is None else float(grades[rows[0]])
            label = name or (columns[0] if roles.round else "model")
            if name and len(models) > 1:
                label = f"{columns[0]}, {roles.complexity} {name}"
            own.append(
                _group(table, own_roles, values, rounds, points, rows, label, grade, warnings)
            )
        built += sorted(own, key=lambda group: group.complexity or 0.0)
    if len(models) > 1:
        # Several models' levels lie on no single curve.
        built = [replace(group, complexity=None) for group in built]
    return Rounds(origin, table, roles, tuple(built), as_cautions(warnings))


def _group(
    table: Table,
    roles: RoundRoles,
    values: dict[str, Floats],
    rounds: Labels,
    points: Labels,
    rows: Ints,
    name: str,
    complexity: float | None,
    warnings: list[str | Caution],
) -> RoundGroup:
    _, down = np.unique(rounds.codes[rows], return_inverse=True)
    ids, across = np.unique(points.codes[rows], return_inverse=True)
    _, firsts = np.unique(down * len(ids) + across, return_index=True)
    if len(firsts) < len(rows):
        row = int(rows[np.setdiff1d(np.arange(len(rows)), firsts)[0]])
        where = f" in round {rounds.names[rounds.codes[row]]}" if roles.round else ""
        remedy = Remedy("If the file holds several models, name their column with {complexity}.")
        raise table.fault(row, roles.id or "", f"is a duplicate id{where}.", remedy)
    check_shape(int(down.max() + 1) * len(ids), 1, f"The table of rounds by points of '{name}'")

    def spread(column: str) -> Floats:
        dense = np.full((down.max() + 1, len(ids)), np.nan)
        dense[down, across] = values[column][rows]
        return dense

    predicted = np.concatenate([spread(column) for column in roles.predictions])
    truth = np.broadcast_to(spread(roles.truth or ""), predicted.shape)
    is_missing = np.isnan(truth)
    known = roles.true_value if roles.loss == "squared" else None
    if known:
        is_missing = is_missing | np.isnan(spread(known))
    predicted[is_missing] = np.nan
    seen = (~np.isnan(predicted)).sum(axis=0)
    kept = seen > 1
    if not kept.any():
        raise InputError(f"'{name}' has only one round for each point. {WHAT_IS_NEEDED}")
    if not kept.all():
        warnings.append(f"Left out {counted((~kept).sum(), 'point')} with fewer than two rounds.")
    if (seen[kept] < len(predicted)).any():
        warnings.append(
            "The rounds are uneven. Each point is averaged over the rounds that it has, and then "
            "every point counts equally."
        )
    labels = tuple(points.names[code] for code in ids[kept].tolist())

    def per_point(column: str) -> Floats:
        dense = spread(column)[:, kept]
        low = np.nanmin(dense, axis=0)
        high = np.nanmax(dense, axis=0)
        if (differs := ~np.isclose(low, high, rtol=1e-9, atol=0)).any():
            raise InputError(
                f"'{column}' differs between rounds for id '{labels[differs.argmax()]}'."
            )
        return np.asarray(low)

    # Under squared loss each round may have its own noisy truth; a class must be the same in all.
    truth = truth[:, kept] if roles.loss == "squared" else per_point(roles.truth or "")
    true_value = per_point(known) if known else None
    return RoundGroup(
        name=name,
        complexity=complexity,
        points=labels,
        predicted=predicted[:, kept],
        truth=truth,
        true_value=true_value,
    )
