"""Guessing the roles in a table of repeated predictions."""

import re
from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import skill
from modelacc_gui.data.guess.evidence import Claim, Reading, decide
from modelacc_gui.data.guess.truth import by_name as truth_by_name
from modelacc_gui.data.profile import MANY_CLASSES, Columns
from modelacc_gui.data.roles import WHAT_IS_NEEDED, Guess, Loss, RoundRoles
from modelacc_gui.data.search_names import KNOWN_PARAMETER
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, Remedy, option, use
from modelacc_gui.records import replace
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
    if len(families) == 1 and not telling:
        telling = list(families.values())
    # degree_1 and degree_2 are two models, each of which was trained once.
    rounds = [family for family in telling if not _numbers_a_parameter(family[0])]
    return max(rounds, key=len, default=[])


def _numbers_a_parameter(name: str) -> bool:
    if names.named(name, rf".*\b({names.ROUND_WORDS})\b.*"):
        return False
    before_number = re.sub(r" ?\d.*", "", " ".join(names.words(name)))
    return names.named(before_number, f"{KNOWN_PARAMETER}|(.* )?(deg|poly|order)")


def _true_function(columns: Columns) -> str | None:
    has_other_truth = len(columns.matching("|".join(names.TRUTH[:3]))) > 1
    pattern = f"{names.TRUE_VALUE}|true value" if has_other_truth else names.TRUE_VALUE
    return columns.first(pattern)


def _round_column(columns: Columns) -> str | None:
    """tidymodels calls it id, with values such as Bootstrap01."""
    by_value = columns.holding_only("id", names.FOLD_VALUE)
    return columns.first(names.ROUND) or columns.first("resample") or by_value


def _differs_between_rounds(column: Profile, points: Profile) -> bool:
    """A feature of the point does not."""
    return len(set(zip(points.cells, column.cells, strict=True))) > len(set(points.cells))


def _model_columns(columns: Columns, truth: Profile, points: Profile) -> list[str]:
    """The columns of a long table that each hold one model's predictions of the truth."""
    found = []
    for name, column in columns.items():
        is_id = names.rank_of(name, names.ID) is not None
        is_other = names.named(names.without_subject(name, truth.name), names.NOT_A_MODEL)
        if is_id or is_other or names.says(name, names.PROBABILITY_WORDS):
            continue
        tag = " ".join(names.stem(name))
        is_named = names.is_algorithm(tag) or (names.is_model_name(name) and len(tag) <= 2)
        if _loss(truth, truth) == "squared":
            is_alike = column.is_numeric and (is_named or skill(column, truth) > 0)
        else:
            is_alike = bool(column.labels) and column.labels <= truth.labels
        if is_alike and (is_named or _differs_between_rounds(column, points)):
            found.append(name)
    return found


def _prediction_columns(columns: Columns, roles: RoundRoles) -> tuple[list[str], bool]:
    """The columns, and whether they are rivals for one place."""
    if not roles.round:
        return round_columns(columns), False
    said = [name for name in columns if names.says(name, names.PREDICTION_WORDS)]
    if roles.truth and roles.id:
        models = _model_columns(columns, columns.all[roles.truth], columns.all[roles.id])
        if models and set(said) <= set(models):
            return models, False
    found = said or [name for name in columns if names.is_model_name(name)]
    return found, len(found) > 1


def _loss(truth: Profile, prediction: Profile) -> Loss:
    sides = (truth, prediction)
    is_quantity = any(side.is_fractional or len(side.labels) > MANY_CLASSES for side in sides)
    return "squared" if is_quantity and truth.is_numeric else "zero-one"


def _doubt(roles: RoundRoles, columns: Columns) -> Caution | None:
    if not roles.round and len(roles.predictions) < 2:
        remedy = Remedy("If a column numbers the rounds, name it with {round}.")
        return Caution(WHAT_IS_NEEDED, remedy)
    if not roles.truth:
        return Caution(f"No column is clearly the truth among {listing(columns)}.", use("{truth}"))
    if roles.round and not roles.id:
        cause = f"No column is clearly the points' id among {listing(columns)}."
        return Caution(cause, use("{id}"))
    if not roles.predictions:
        cause = f"No column is clearly the prediction among {listing(columns)}."
        return Caution(cause, use("{prediction}"))
    return None


def _with_keys(roles: RoundRoles, columns: Columns) -> RoundRoles:
    """The round, the point and the complexity, which together tell the rows apart."""
    if roles.round is None and len(roles.predictions) < 2:
        roles = replace(roles, round=columns.claim(_round_column(columns)))
    if not roles.id:
        roles = replace(roles, id=columns.claim_best(names.ID[:2]))
    if roles.round is None and roles.id and not columns.all[roles.id].is_distinct:
        # Points that come again have their rounds in rows, so the columns are models.
        roles = replace(roles, round=columns.claim(_round_column(columns)))
    has_repeats = roles.round or (roles.id and not columns.all[roles.id].is_distinct)
    if roles.complexity is None and has_repeats:
        known = KNOWN_PARAMETER
        found = columns.first(names.MODEL_COLUMN) or columns.first(known)
        roles = replace(roles, complexity=columns.claim(found))
    return roles


def guess_rounds(table: Table, given: RoundRoles) -> Guess[RoundRoles]:
    columns = Columns(table)
    predictions = tuple(columns.claim(name) or "" for name in given.predictions)
    roles = replace(columns.claim_roles(given), predictions=predictions)
    # A column called f may be a feature, so one who names the truth must name this too.
    if roles.true_value is None and roles.truth is None:
        roles = replace(roles, true_value=columns.claim(_true_function(columns)))
    truths = [] if roles.truth else columns.best(names.TRUTH)
    if not truths:
        return decide(_readings(roles, columns))
    readings = []
    for name in truths:
        claim = Claim("The truth", f"'{name}'", option("truth", name))
        evidence = tuple(truth_by_name(columns[name]))
        for reading in _readings(replace(roles, truth=name), columns.without(name)):
            readings.append(replace(reading, evidence=evidence).claiming(claim))
    return decide(readings)


def _readings(roles: RoundRoles, columns: Columns) -> list[Reading[RoundRoles]]:
    roles = _with_keys(roles, columns)
    if roles.predictions:
        return [_reading(roles, columns, roles.predictions)]
    found, are_rivals = _prediction_columns(columns, roles)
    if not are_rivals:
        return [_reading(roles, columns, found)]
    claims = {
        name: Claim("The prediction", f"'{name}'", option("prediction", name)) for name in found
    }
    return [_reading(roles, columns, [name]).claiming(claim) for name, claim in claims.items()]


def _reading(roles: RoundRoles, columns: Columns, found: Sequence[str]) -> Reading[RoundRoles]:
    roles = replace(roles, predictions=tuple(found))
    if roles.loss is None and roles.truth and found:
        roles = replace(roles, loss=_loss(columns.all[roles.truth], columns.all[found[0]]))
    return Reading(roles=roles, doubt=_doubt(roles, columns))
