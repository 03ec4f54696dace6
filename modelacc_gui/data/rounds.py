"""Repeated predictions: the same points, predicted by models trained on different sets."""

import re
from dataclasses import dataclass

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.classes import spelling_map
from modelacc_gui.data.labels import Labels, in_order, to_labels, to_levels
from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.numbers import looks_numeric, to_numbers
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Guess, Input, RoundRoles
from modelacc_gui.data.table import Table, counted, listing
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats, Ints

WHAT_IS_NEEDED = (
    "Bias and variance need the same test points predicted several times, by models trained on "
    "different training sets: columns for the round, the point's id, the truth and the "
    "prediction, or one column for each round. An ordinary predictions file holds a single round."
)


@dataclass(frozen=True, eq=False)
class RoundGroup:
    """One model's arrays of rounds by points, with NaN where a round skipped a point."""

    name: str
    complexity: float | None
    points: tuple[str, ...]
    predicted: Floats
    truth: Floats
    true_value: Floats | None


@dataclass(frozen=True, eq=False)
class Rounds:
    input: Input
    table: Table
    roles: RoundRoles
    groups: tuple[RoundGroup, ...]
    warnings: tuple[str, ...]


def round_columns(columns: Columns) -> list[str]:
    """The largest set of columns that differ only in a number, such as round_1, round_2…"""
    families: dict[str, list[str]] = {}
    for name in columns:
        if re.search(r"\d", name):
            families.setdefault(re.sub(r"\d+", "", name), []).append(name)
    telling = [
        family
        for family in families.values()
        if names.is_model_name(family[0])
        or names.named(family[0], rf".*\b({names.ROUND_WORDS}|model)\b.*")
    ]
    return (
        max(telling or families.values(), key=len, default=[])
        if telling or len(families) == 1
        else []
    )


def guess_rounds(table: Table, given: RoundRoles) -> Guess:
    columns = Columns(table)
    predictions = [columns.claim(name) or "" for name in given.predictions]
    asked = (given.truth, given.round, given.id, given.true_value, given.complexity)
    truth, number, point, true_value, complexity = map(columns.claim, asked)
    # A column called f may be a feature, so one who names the truth must name this too.
    if true_value is None and truth is None:
        has_other_truth = len(columns.matching("|".join(names.TRUTH[:3]))) > 1
        pattern = names.TRUE_VALUE + "|true value" * has_other_truth
        true_value = columns.claim(columns.first(pattern))
    truth = truth or columns.claim(next(iter(columns.best(names.TRUTH)), None))
    if number is None and len(predictions) < 2:
        named = [
            n
            for n in columns.matching("id")
            if all(re.fullmatch(names.FOLD_VALUE, x) for x in columns[n].labels)
        ]
        number = columns.claim(
            columns.first(names.ROUND) or columns.first("resample") or next(iter(named), None)
        )
    point = point or columns.claim(next(iter(columns.best(names.ID[:2])), None))
    has_repeats = bool(number) or bool(point and not columns.all[point].is_distinct)
    if complexity is None and has_repeats:
        known = f"{names.COMPLEXITY}|{names.LARGER_IS_SIMPLER}"
        complexity = columns.claim(columns.first(names.MODEL_COLUMN) or columns.first(known))
    if not predictions and number:
        predictions = [name for name in columns if names.says(name, names.PREDICTION_WORDS)]
        predictions = predictions or [name for name in columns if names.is_model_name(name)]
    elif not predictions:
        predictions = round_columns(columns)
    loss = given.loss
    if loss is None and truth and predictions:
        sides = [columns.all[truth], columns.all[predictions[0]]]
        is_quantity = any(side.is_fractional or len(side.labels) > 20 for side in sides)
        loss = "squared" if is_quantity and sides[0].is_numeric else "zero-one"
    doubt = ""
    if not number and len(predictions) < 2:
        doubt = f"{WHAT_IS_NEEDED} If a column numbers the rounds, name it with --round."
    elif not truth:
        doubt = f"No column is clearly the truth among {listing(columns)}. Use --truth."
    elif not given.truth and (rivals := columns.best(names.TRUTH[:2])):
        doubt = f"The truth could be any of {listing([truth, *rivals])}. Use --truth."
    elif number and not point:
        doubt = f"No column is clearly the points' id among {listing(columns)}. Use --id."
    elif number and len(predictions) != 1:
        among = listing(predictions or columns)
        doubt = f"No single column is clearly the prediction among {among}. Use --prediction."
    return Guess(
        RoundRoles(truth, tuple(predictions), number, point, true_value, complexity, loss), doubt
    )


def _levels(table: Table, name: str | None, otherwise: Labels) -> Labels:
    if not name:
        return otherwise
    levels = to_levels(table.frame[name])
    if (levels.codes < 0).any():
        raise table.fault(int(levels.codes.argmin()), name, "is empty, but every row needs one.")
    return levels


def _values(table: Table, roles: RoundRoles, warnings: list[str]) -> dict[str, Floats]:
    """The truth and the predictions, as numbers or as class codes."""
    wanted = [roles.truth or "", *roles.predictions]
    if roles.loss == "squared":
        values = {n: to_numbers(table, n) for n in filter(None, [*wanted, roles.true_value])}
        for name, column in values.items():
            if np.isinf(column).any():
                raise table.fault(int(np.isinf(column).argmax()), name, "is infinite.")
        return values
    labels = {name: to_labels(table.frame[name]) for name in wanted}
    class_of, notes = spelling_map(labels[wanted[0]], {n: labels[n] for n in wanted[1:]})
    warnings += notes
    place = {name: code for code, name in enumerate(in_order(set(class_of.values())))}
    check_shape(1, len(place), "The list of classes")
    codes = {n: each.recode(lambda label: place[class_of[label]]) for n, each in labels.items()}
    return {name: np.where(column < 0, np.nan, column) for name, column in codes.items()}


def build_rounds(table: Table, roles: RoundRoles, origin: Input) -> Rounds:
    if not roles.truth or not roles.predictions or not roles.loss or (roles.round and not roles.id):
        raise InputError(WHAT_IS_NEEDED)
    warnings, single = [*table.notes], Labels(np.zeros(len(table), np.int16), ("",))
    values = _values(table, roles, warnings)
    groups = _levels(table, roles.complexity, single)
    rounds = _levels(table, roles.round, single)
    in_rows = Labels(np.arange(len(table)), tuple(map(str, range(1, len(table) + 1))))
    points = _levels(table, roles.id, in_rows)
    is_graded = bool(roles.complexity) and all(map(looks_numeric, groups.names))
    grades = to_numbers(table, roles.complexity or "") if is_graded else None
    built = []
    for code, name in enumerate(groups.names):
        rows = np.flatnonzero(groups.codes == code)
        grade = None if grades is None else float(grades[rows[0]])
        label = name or (roles.predictions[0] if roles.round else "model")
        built.append(_group(table, roles, values, rounds, points, rows, label, grade, warnings))
    if is_graded:
        built.sort(key=lambda group: group.complexity or 0.0)
    return Rounds(origin, table, roles, tuple(built), tuple(dict.fromkeys(warnings)))


def _group(
    table: Table,
    roles: RoundRoles,
    values: dict[str, Floats],
    rounds: Labels,
    points: Labels,
    rows: Ints,
    name: str,
    complexity: float | None,
    warnings: list[str],
) -> RoundGroup:
    _, down = np.unique(rounds.codes[rows], return_inverse=True)
    ids, across = np.unique(points.codes[rows], return_inverse=True)
    _, firsts = np.unique(down * len(ids) + across, return_index=True)
    if len(firsts) < len(rows):
        row = int(rows[np.setdiff1d(np.arange(len(rows)), firsts)[0]])
        where = f" in round {rounds.names[rounds.codes[row]]}" if roles.round else ""
        hint = "If the file holds several models, name their column with --complexity."
        raise table.fault(row, roles.id or "", f"is a duplicate id{where}. {hint}")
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
        low, high = np.nanmin(dense, axis=0), np.nanmax(dense, axis=0)
        if (differs := ~np.isclose(low, high, rtol=1e-9, atol=0)).any():
            raise InputError(
                f"'{column}' differs between rounds for id '{labels[differs.argmax()]}'."
            )
        return np.asarray(low)

    # Under squared loss each round may have its own noisy truth; a class must be the same in all.
    truth = truth[:, kept] if roles.loss == "squared" else per_point(roles.truth or "")
    true_value = per_point(known) if known else None
    return RoundGroup(name, complexity, labels, predicted[:, kept], truth, true_value)
