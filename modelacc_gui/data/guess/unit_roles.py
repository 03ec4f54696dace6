"""Telling a table of grades or of ranked lists from one of predictions."""

from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.graded_roles import graded_by_people, guess_graded, named_grades
from modelacc_gui.data.guess.ranking_roles import guess_ranking
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Guess, Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.data.traits import TRAITS

_LENGTH = r".*\b(len|length|words|tokens|chars)\b.*"
"""Of an answer or its reference, and so neither a truth nor an output."""
_PASSAGES = "retrieved contexts"  # RAGAS


def is_free_text(column: Profile) -> bool:
    return not column.is_numeric and 2 * column.distinct > len(column.texts)


def _is_plainly_an_output(column: Profile) -> bool:
    """Of a model that foretells a pass, which is then the truth and no grade."""
    if names.is_model_name(column.name) or names.is_algorithm(column.name):
        return column.is_fractional or (
            names.says_output(column.name) and None not in map(polarity, column.labels)
        )
    return False


def has_evident_grades(columns: Columns) -> bool:
    """Many files of predictions also say whether each row is correct. Those stay predictions."""
    log = columns.table.log
    if log is not None:
        return log.task == "graded"
    grades = named_grades(columns)
    if not grades:
        return False
    naming = [name for name in columns.matching(names.MODEL_COLUMN) if not columns[name].is_numeric]
    lengths = columns.matching(_LENGTH)
    others = columns.without(*grades, *graded_by_people(columns), *naming, *lengths)
    truths = [*filter(names.says_truth, others), *others.best(names.TRUTH[:3])]
    has_truth = not all(is_free_text(others[name]) for name in truths)
    outputs = [name for name in others if names.is_model_name(name) or names.is_algorithm(name)]
    if has_truth and not all(is_free_text(others[name]) for name in outputs):
        return False
    if has_truth or any(columns[name].distinct <= 2 for name in grades):
        return not any(map(_is_plainly_an_output, others.values()))
    return not any(
        _is_plainly_an_output(others[name]) for name in others if names.sounds_like_a_model(name)
    )


def _is_evident_ranking(ranked: Guess[Roles]) -> bool:
    """A table of graded answers may also list the passages that each answer was given."""
    lists_passages = any(names.named(model.name, _PASSAGES) for model in ranked.roles.models)
    return ranked.doubt is None and not lists_passages


def guess_by_unit(table: Table, given: Roles, outputs: Sequence[Output]) -> Guess[Roles] | None:
    """None for a table whose rows are judged one by one, against a truth."""
    if given.task is not None and not TRAITS[given.task].has_grades:
        return None
    columns = Columns(table)
    roles = columns.claim_roles(given)
    if any(output.name in table.arrays for output in outputs):
        return None
    outputs = [output._replace(name=columns.claim(output.name) or "") for output in outputs]
    is_asked_for = roles.human or any(output.kind == "grade" for output in outputs)
    if roles.task == "graded" or (roles.task is None and is_asked_for):
        return guess_graded(columns, roles, outputs)
    ranked = guess_ranking(columns.without(), roles, outputs)
    if ranked and (roles.task or roles.query or _is_evident_ranking(ranked)):
        return ranked
    if not roles.truth and (table.log or not outputs) and has_evident_grades(columns):
        return guess_graded(columns, roles, outputs)
    return ranked
