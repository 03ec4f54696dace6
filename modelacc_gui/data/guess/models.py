"""Guessing which columns are models' outputs, once the truth is known."""

import re
from collections.abc import Collection

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import ClassGroup
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.class_columns import class_groups, sums_to_one
from modelacc_gui.data.guess.evidence import (
    TRACKS,
    holds_labels,
    is_confidence_in,
    is_near,
    looks_like_probability_of,
    noise_level,
    tracks,
)
from modelacc_gui.data.profile import Columns, correlation
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.table import unique_names
from modelacc_gui.errors import Caution, use
from modelacc_gui.wording import listing

Found = tuple[list[ModelColumns], Caution | None]
_NOT_SCORES = r".*\b(embeddings?|emb|features?|vector|hidden|tokens?|input|ids|mask|bbox|box)\b.*"
_SUM_SLACK = 0.02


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


def _choose(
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
        f"No column is clearly a model's output.{candidates}", use("--score or --prediction")
    )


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
    chosen, doubt = _choose(named, numeric, alike, truth)
    return [ModelColumns(column.name, prediction=column.name) for column in chosen], doubt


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


def stem_of(name: str, truth: str) -> frozenset[str]:
    return frozenset(names.stem(name)) - set(names.words(truth))


def is_named_label(name: str) -> bool:
    """A column called Label that is not the truth is a prediction, as in PyCaret 2."""
    return names.is_model_name(name) or names.named(name, "label")


def _score_arrays(columns: Columns) -> dict[str, tuple[tuple[str, ...], bool]]:
    """Each one's columns, and whether they sum to one."""
    found = {}
    for name, parts in columns.table.arrays.items():
        is_scores = names.is_model_name(name) or sums_to_one(columns, parts)
        if set(parts) <= set(columns) and is_scores and not names.named(name, _NOT_SCORES):
            found[name] = (parts, sums_to_one(columns, parts))
    return found


def positional_models(columns: Columns, truth: Profile) -> list[ModelColumns]:
    """Lists and arrays that their names, or their sums, show to be class scores."""
    found = _score_arrays(columns)
    for name, column in columns.items():
        # Bins such as (0, 10] look like lists, and are classes.
        if (
            column.vectors is None
            or names.named(name, _NOT_SCORES)
            or holds_labels(column, truth.labels)
        ):
            continue
        is_summing = bool(np.nanmax(np.abs(column.vectors.sum(axis=1) - 1), initial=0) < _SUM_SLACK)
        is_summing &= bool((column.vectors % 1 > 0).any())
        if is_summing or names.is_model_name(name) or names.named(name, "distribution|outputs"):
            found[name] = ((name,), is_summing)
    # Logits beside their own probabilities, as Spark ML writes them, are the same model.
    probable = {stem_of(name, truth.name) for name, (_, is_summing) in found.items() if is_summing}
    return [
        ModelColumns(name, by_position=parts)
        for name, (parts, is_summing) in found.items()
        if is_summing or stem_of(name, truth.name) not in probable
    ]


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
    return _choose(named + _lone_probability(named, scores, truth), labels + scores, alike, truth)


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
    if not models and not chosen and (listed := _lone_list(candidates, truth)):
        return [ModelColumns(listed.name, by_position=(listed.name,))], None
    models = _assembled(models, chosen, scores, columns, truth.name)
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


def model_of(group: ClassGroup, truth: str) -> ModelColumns:
    own = [word for word in names.stem(group.template) if word not in names.words(truth)]
    spelled = (
        re.findall("|".join(map(re.escape, own)), group.template, re.IGNORECASE) if own else []
    )
    return ModelColumns(" ".join(spelled), class_scores=tuple(group.columns.items()))


def _single_scores(scores: list[Profile]) -> list[ModelColumns]:
    """A margin beside its own probability, as ML.NET writes them, is the same model."""
    probable = {names.stem(column.name) for column in scores if column.is_probability}
    kept = [c for c in scores if c.is_probability or names.stem(c.name) not in probable]
    return [ModelColumns(column.name, score=column.name) for column in kept]


def _assembled(
    models: list[ModelColumns],
    chosen: list[Profile],
    scores: list[Profile],
    columns: Columns,
    truth: str,
) -> list[ModelColumns]:
    """Join each label column to the scores beside it, and put the models in the file's order."""
    models = models + _single_scores([column for column in chosen if column in scores])
    for label in dict.fromkeys(column.name for column in chosen if column not in scores):
        mates = [
            m
            for m in models
            if not m.prediction and stem_of(m.name, truth) == stem_of(label, truth)
        ]
        if len(mates) == 1:
            models[models.index(mates[0])] = with_label(mates[0], label, columns)
        else:
            models.append(ModelColumns(label, prediction=label))
    return in_file_order(models, columns)


def in_file_order(models: list[ModelColumns], columns: Columns) -> list[ModelColumns]:
    order = {name: place for place, name in enumerate(columns.all)}
    models = sorted(models, key=lambda model: min(order[name] for name in model.columns))
    unique = unique_names([model.name or model.prediction or "model" for model in models])
    return [changed(model, name=name) for model, name in zip(models, unique, strict=True)]


def with_label(model: ModelColumns, label: str, columns: Columns) -> ModelColumns:
    is_confidence = model.score is not None and is_confidence_in(model.score, label, columns)
    return changed(model, prediction=label, score_is_of_prediction=is_confidence)


def _lone_list(candidates: list[Profile], truth: Profile) -> Profile | None:
    """The only column of lists whose largest entry mostly stands at the true class."""
    fitting = [
        column
        for column in candidates
        if column.vectors is not None
        and column.vectors.shape[1] == len(truth.labels)
        and correlation(column.vectors.argmax(axis=1).astype(float), truth.numbers) > TRACKS
    ]
    return fitting[0] if len(fitting) == 1 else None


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


def _is_namesake(column: Profile, truth: Profile) -> bool:
    """A margin that does not follow the truth is a profit, and no model's."""
    noise = noise_level(column)
    is_weakly_named = set(names.words(column.name)) <= names.WEAK_WORDS
    return is_weakly_named and column.is_numeric and tracks(column, truth) < noise < TRACKS
