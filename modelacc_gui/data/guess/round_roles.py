"""Guessing the roles in a table of repeated predictions."""

import re

from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import WHAT_IS_NEEDED, Guess, Loss, RoundRoles
from modelacc_gui.data.search_names import KNOWN_PARAMETER
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, Remedy, use
from modelacc_gui.wording import listing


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


def _true_function(columns: Columns) -> str | None:
    has_other_truth = len(columns.matching("|".join(names.TRUTH[:3]))) > 1
    pattern = f"{names.TRUE_VALUE}|true value" if has_other_truth else names.TRUE_VALUE
    return columns.first(pattern)


def _round_column(columns: Columns) -> str | None:
    """tidymodels calls it id, with values such as Bootstrap01."""
    by_value = columns.holding_only("id", names.FOLD_VALUE)
    return columns.first(names.ROUND) or columns.first("resample") or by_value


def _prediction_columns(columns: Columns, is_long: bool) -> list[str]:
    if not is_long:
        return round_columns(columns)
    said = [name for name in columns if names.says(name, names.PREDICTION_WORDS)]
    return said or [name for name in columns if names.is_model_name(name)]


def _loss(truth: Profile, prediction: Profile) -> Loss:
    sides = (truth, prediction)
    is_quantity = any(side.is_fractional or len(side.labels) > MANY_CLASSES for side in sides)
    return "squared" if is_quantity and truth.is_numeric else "zero-one"


def _doubt(roles: RoundRoles, columns: Columns, is_truth_given: bool) -> Caution | None:
    if not roles.round and len(roles.predictions) < 2:
        remedy = Remedy("If a column numbers the rounds, name it with --round.")
        return Caution(WHAT_IS_NEEDED, remedy)
    if not roles.truth:
        return Caution(f"No column is clearly the truth among {listing(columns)}.", use("--truth"))
    rivals = columns.best(names.TRUTH[:2])
    if rivals and not is_truth_given:
        return Caution(
            f"The truth could be any of {listing([roles.truth, *rivals])}.", use("--truth")
        )
    if roles.round and not roles.id:
        return Caution(
            f"No column is clearly the points' id among {listing(columns)}.", use("--id")
        )
    if roles.round and len(roles.predictions) != 1:
        among = listing(roles.predictions or columns)
        return Caution(
            f"No single column is clearly the prediction among {among}.", use("--prediction")
        )
    return None


def _with_keys(roles: RoundRoles, columns: Columns) -> RoundRoles:
    """The round, the point and the complexity, which together tell the rows apart."""
    if roles.round is None and len(roles.predictions) < 2:
        roles = changed(roles, round=columns.claim(_round_column(columns)))
    if not roles.id:
        roles = changed(roles, id=columns.claim_best(names.ID[:2]))
    has_repeats = roles.round or (roles.id and not columns.all[roles.id].is_distinct)
    if roles.complexity is None and has_repeats:
        known = KNOWN_PARAMETER
        found = columns.first(names.MODEL_COLUMN) or columns.first(known)
        roles = changed(roles, complexity=columns.claim(found))
    return roles


def guess_rounds(table: Table, given: RoundRoles) -> Guess[RoundRoles]:
    columns = Columns(table)
    predictions = tuple(columns.claim(name) or "" for name in given.predictions)
    roles = changed(columns.claim_roles(given), predictions=predictions)
    # A column called f may be a feature, so one who names the truth must name this too.
    if roles.true_value is None and roles.truth is None:
        roles = changed(roles, true_value=columns.claim(_true_function(columns)))
    if not roles.truth:
        roles = changed(roles, truth=columns.claim_best(names.TRUTH))
    roles = _with_keys(roles, columns)
    if not roles.predictions:
        roles = changed(roles, predictions=tuple(_prediction_columns(columns, bool(roles.round))))
    if roles.loss is None and roles.truth and roles.predictions:
        loss = _loss(columns.all[roles.truth], columns.all[roles.predictions[0]])
        roles = changed(roles, loss=loss)
    return Guess(roles, _doubt(roles, columns, is_truth_given=bool(given.truth)))
