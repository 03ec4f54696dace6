"""Guessing which columns are classifiers' outputs, once the truth is known."""

from collections.abc import Collection

from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.class_columns import class_groups
from modelacc_gui.data.guess.evidence import (
    TRACKS,
    holds_labels,
    looks_like_probability_of,
    noise_level,
    tracks,
)
from modelacc_gui.data.guess.model_assembly import assembled, model_of, stem_of
from modelacc_gui.data.guess.model_candidates import (
    Found,
    choose_outputs,
    is_named_label,
    open_to_guess,
)
from modelacc_gui.data.guess.positional_models import lone_list, positional_models
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import Caution


def _is_named_score(column: Profile, truth: Profile) -> bool:
    name = names.without_subject(column.name, truth.name)
    if names.says(column.name, names.PREDICTION_WORDS | names.PROBABILITY_WORDS):
        return True
    if names.named(name, names.RATE_NAMES):
        # A past click rate is a feature as often as not. Nobody calls a feature pd_ something.
        is_telling = not names.stem(name)[1:] or (
            "pd" in names.words(name) and tracks(column, truth) > noise_level(column)
        )
        return looks_like_probability_of(column, truth) or (
            is_telling and column.is_probability and column.is_fractional
        )
    if not names.says(name, names.SCORE_WORDS | names.PREDICTION_WORDS):
        return False
    # credit_score is a feature; score, score_b and svm_score are not.
    leads = names.words(name)[0] in names.SCORE_WORDS
    behaves = column.is_fractional and (column.is_probability or tracks(column, truth) > TRACKS)
    return leads or behaves or not names.stem(name)


def _is_namesake(column: Profile, truth: Profile) -> bool:
    """A margin that does not follow the truth is a profit, and no model's."""
    noise = noise_level(column)
    is_weakly_named = set(names.words(column.name)) <= names.WEAK_WORDS
    return is_weakly_named and column.is_numeric and tracks(column, truth) < noise < TRACKS


def _whole_models(columns: Columns, truth: Profile, classes: Collection[str]) -> list[ModelColumns]:
    """Those that have a score for each class."""
    models = positional_models(columns, truth)
    rest = columns
    for name in (name for model in models for name in model.columns):
        rest = rest.without(name)
    return models + [model_of(group, truth.name) for group in class_groups(rest, classes)]


def _lone_probability(named: list[Profile], scores: list[Profile], truth: Profile) -> list[Profile]:
    """The only column that could be the score behind the only predicted label."""
    if len(named) != 1 or named[0] in scores:
        return []
    fitting = [column for column in scores if looks_like_probability_of(column, truth)]
    return fitting if len(fitting) == 1 else []


def _without_groups(
    said: list[Profile],
    labels: list[Profile],
    scores: list[Profile],
    truth: Profile,
    is_binary: bool,
) -> tuple[list[Profile], Caution | None]:
    named = said + [column for column in scores if _is_named_score(column, truth)]
    named = [column for column in named if not _is_namesake(column, truth)] or named
    alike = [column for column in scores if looks_like_probability_of(column, truth)]
    alike += [c for c in labels if not c.is_numeric or not is_binary or tracks(c, truth) > TRACKS]
    return choose_outputs(
        named + _lone_probability(named, scores, truth), labels + scores, alike, truth
    )


def _not_of(models: list[ModelColumns], candidates: list[Profile]) -> list[Profile]:
    taken = {name for model in models for name in model.columns}
    return [column for column in candidates if column.name not in taken]


def class_models(columns: Columns, truth: Profile, classes: Collection[str]) -> Found:
    candidates = open_to_guess(columns, truth)
    said = [
        each for each in candidates if is_named_label(each.name) and holds_labels(each, classes)
    ]
    models = _whole_models(columns, truth, set(classes).union(*(each.labels for each in said)))
    candidates = _not_of(models, candidates)
    labels, scores = _labels_and_scores(candidates, classes)
    # A confidence or margin beside a model's own class columns only restates them.
    stems = {stem_of(model.name, truth.name) for model in models}
    scores = [column for column in scores if stem_of(column.name, truth.name) not in stems]
    said = _not_of(models, said)
    if models:
        chosen = _beside_whole_models(said, labels, scores, truth, stems)
        doubt = None
    else:
        chosen, doubt = _without_groups(said, labels, scores, truth, len(classes) <= 2)
    if not models and not chosen and (listed := lone_list(candidates, truth)):
        return [ModelColumns(listed.name, by_position=(listed.name,))], None
    models = assembled(models, chosen, scores, columns, truth.name)
    if len(classes) > 2:
        models = [_with_confidence(model, candidates, len(models) == 1) for model in models]
    return models, doubt


def _labels_and_scores(
    candidates: list[Profile], classes: Collection[str]
) -> tuple[list[Profile], list[Profile]]:
    labels = []
    scores = []
    for column in candidates:
        if holds_labels(column, classes):
            labels.append(column)
        elif column.is_numeric and len(classes) <= 2:
            scores.append(column)
    return labels, scores


def _beside_whole_models(
    said: list[Profile],
    labels: list[Profile],
    scores: list[Profile],
    truth: Profile,
    stems: set[frozenset[str]],
) -> list[Profile]:
    named = [column for column in scores if _is_named_score(column, truth)]
    return said + named + [column for column in labels if stem_of(column.name, truth.name) in stems]


def _with_confidence(
    model: ModelColumns, candidates: list[Profile], is_alone: bool
) -> ModelColumns:
    """One share beside a label of many classes can only be the confidence in that label."""
    if model.columns != [model.prediction]:
        return model
    shares = [
        column
        for column in candidates
        if column.is_fractional
        and column.is_probability
        and len(column.finite) == len(column.numbers)
        and names.says(column.name, names.PROBABILITY_WORDS | {"score"})
    ]
    own = [column for column in shares if names.stem(column.name) == names.stem(model.name)]
    if not own and is_alone:
        own = [column for column in shares if set(names.stem(column.name)) <= {"top", "1"}]
    return (
        changed(model, score=own[0].name, score_is_of_prediction=True) if len(own) == 1 else model
    )
