"""Which columns could be a model's output, and which of those to take."""

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.evidence import (
    TRACKS,
    tracks,
)
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import Caution, use
from modelacc_gui.wording import listing

Found = tuple[list[ModelColumns], Caution | None]


def _is_for_another_truth(name: str, truth: str, columns: Columns) -> bool:
    """With two truths, each has its own models."""
    if names.is_about(name, truth) or not names.is_model_name(name):
        return False
    has_own = any(names.is_about(other, truth) and names.is_model_name(other) for other in columns)
    return has_own and any(
        other != name
        and names.is_about(name, other)
        and (not names.is_model_name(other) or not names.TRUTH_WORDS.isdisjoint(names.words(other)))
        for other in columns
    )


def open_to_guess(columns: Columns, truth: Profile) -> list[Profile]:
    return [
        column
        for name, column in columns.items()
        if names.could_be_model(name, truth.name)
        and not (names.named(name, names.MODEL_COLUMN) and not column.is_fractional)
        and not _is_another_truth(name, truth.name)
        and not _is_for_another_truth(name, truth.name, columns)
    ]


def _is_another_truth(name: str, truth: str) -> bool:
    """actual_b beside actual_a, or prob2_outcome beside prob1_outcome."""
    shared = names.TRUTH_WORDS & set(names.words(name)) & set(names.words(truth))
    return (
        bool(shared)
        and not names.is_about(name, truth)
        and not names.says(name, names.PREDICTION_WORDS)
        and bool(names.subject_of(truth))
    )


def _is_plausible(column: Profile, truth: Profile) -> bool:
    return (
        not column.is_numeric
        or tracks(column, truth) > TRACKS
        or (column.is_probability and column.is_fractional)
    )


def choose_outputs(
    named: list[Profile], fitting: list[Profile], alike: list[Profile], truth: Profile
) -> tuple[list[Profile], Caution | None]:
    """Names decide first. Without them, values must make the case."""
    algorithms = [
        column
        for column in fitting
        if names.named(column.name, names.ALGORITHM)
        and (column in alike or _is_plausible(column, truth))
    ]
    if named or algorithms or alike:
        return list(dict.fromkeys(named + algorithms + ([] if named else alike))), None
    if len(fitting) == 1 and (_is_plausible(fitting[0], truth) or truth.name.isdigit()):
        return fitting, None
    candidates = f" The candidates are {listing(c.name for c in fitting)}." if fitting else ""
    return [], Caution(
        f"No column is clearly a model's output.{candidates}", use("{score} or {prediction}")
    )


def is_named_label(name: str) -> bool:
    """A column called Label that is not the truth is a prediction, as in PyCaret 2."""
    return names.is_model_name(name) or names.named(name, "label")
