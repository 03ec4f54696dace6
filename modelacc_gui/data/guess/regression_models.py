"""Guessing which columns predict a number, once the truth is known."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import (
    is_near,
)
from modelacc_gui.data.guess.model_candidates import Found, choose_outputs, open_to_guess
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns


def _named_predictions(numeric: list[Profile], truth: Profile) -> list[Profile]:
    said = [
        column
        for column in numeric
        if names.says(names.without_subject(column.name, truth.name), names.PREDICTION_WORDS)
    ]
    if said:
        return said
    return [
        each for each in numeric if names.is_model_name(each.name) and not names.stem(each.name)
    ]


def regression_models(columns: Columns, truth: Profile) -> Found:
    numeric = [column for column in open_to_guess(columns, truth) if column.is_numeric]
    named = _named_predictions(numeric, truth)
    alike = [column for column in numeric if is_near(column, truth)]
    if set(named) & set(alike):
        # R's .hat, beside .fitted, is the leverage.
        named = [each for each in named if each in alike or not names.named(each.name, "hat")]
    chosen, doubt = choose_outputs(named, numeric, alike, truth)
    return [ModelColumns(column.name, prediction=column.name) for column in chosen], doubt
