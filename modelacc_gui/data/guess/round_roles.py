"""Guessing the roles in a table of repeated predictions."""

import re

from modelacc_gui.data import conventions as names
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import WHAT_IS_NEEDED, Guess, RoundRoles
from modelacc_gui.data.table import Table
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
