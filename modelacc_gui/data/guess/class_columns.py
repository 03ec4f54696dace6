"""Telling which lists, arrays and sets of columns are one model's scores for each class."""

from collections.abc import Collection

import numpy as np

from modelacc_gui.data import conventions
from modelacc_gui.data.class_names import (
    ClassGroup,
    candidate_groups,
    groups_by_first_letters,
    with_siblings,
)
from modelacc_gui.data.column_profile import Profile, meaning_of
from modelacc_gui.data.guess.agreement import FOLLOWS, holds_labels, kappa
from modelacc_gui.data.guess.model_names import model_of, stem_of
from modelacc_gui.data.labels import in_order
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_SUM_SLACK = 0.02
_SUMMING_SHARE = 0.9
_NOT_SCORES = r".*\b(embeddings?|emb|features?|vector|hidden|tokens?|input|ids|mask|bbox|box)\b.*"


def sums_to_one(columns: Columns, names: Collection[str]) -> bool:
    total = np.sum([columns.all[name].numbers for name in names], axis=0)
    total = total[np.isfinite(total)]
    if len(names) < 2 or not len(total):
        return False
    return bool(np.mean(np.abs(total - 1) < _SUM_SLACK) > _SUMMING_SHARE)


def _may_number_models(group: ClassGroup, own: list[Profile]) -> bool:
    """pred_1 and pred_2 beside a truth of 1, 2 and 3 are two models."""
    if conventions.says(group.template, {"logit", "logits"}):
        return False
    if all(each.is_probability for each in own) and any(each.is_fractional for each in own):
        return False
    return any(label.isdigit() for label in group.columns)


def _is_model_without_sum(
    group: ClassGroup, own: list[Profile], classes: int, is_alone: bool
) -> bool:
    """Whether class columns that do not sum to one are a model.

    `is_alone` if no other column is named in the same way.
    """
    is_bare = not group.template.strip()
    is_said = conventions.is_model_name(group.template) or is_bare
    are_probabilities = all(column.is_probability for column in own)
    if classes > 2:
        return len(own) > 1 and is_said and not _may_number_models(group, own)
    if len(own) == 2:
        # score_0 and score_1 that do not sum to one are two models, unless they are logits.
        return is_bare or (is_said and not are_probabilities)
    return is_alone and own[0].is_share and _names_its_class(group, is_said)


def _names_its_class(group: ClassGroup, is_said: bool) -> bool:
    """One letter or digit in a name is too often there by chance."""
    label = next(iter(group.columns))
    return conventions.says(group.template, conventions.PROBABILITY_WORDS) or (
        is_said and len(label) > 1
    )


def _completed(
    group: ClassGroup, columns: Columns, free: list[str], classes: Collection[str]
) -> ClassGroup | None:
    """With the column that is named in another way for the last class, and makes up the sum."""
    lacking = set(classes) - set(group.columns)
    if len(lacking) != 1 or len(group.columns) < 2:
        return None
    for last in candidate_groups(free, lacking):
        whole = group.columns | last.columns
        if sums_to_one(columns, whole.values()):
            return replace(group, columns=whole)
    return None


def _as_one_model(
    group: ClassGroup, columns: Columns, free: list[str], classes: Collection[str]
) -> ClassGroup | None:
    own = [columns[name] for name in group.columns.values()]
    says_so = conventions.is_model_name(group.template)
    if sums_to_one(columns, group.columns.values()):
        return group if says_so or any(column.is_fractional for column in own) else None
    if says_so and (completed := _completed(group, columns, free, classes)):
        return completed
    wider = with_siblings(group, free)
    if not sums_to_one(columns, wider.columns.values()):
        return group if _is_model_without_sum(group, own, len(classes), wider == group) else None
    lacking = set(classes) - set(wider.columns)
    if says_so and lacking:
        raise InputError(
            f"{listing(wider.columns.values())} sum to one, but none names the class "
            f"{listing(sorted(lacking))}. Columns match classes by name, never by position."
        )
    return wider if says_so else None


def _abbreviated_groups(columns: Columns, classes: Collection[str]) -> list[ClassGroup]:
    """Two such words may come by chance, so two columns must sum to one."""
    shares = [name for name, column in columns.items() if column.is_share]
    return [
        group
        for group in groups_by_first_letters(shares, classes)
        if conventions.is_model_name(group.template)
        and (len(classes) > 2 or sums_to_one(columns, group.columns.values()))
    ]


def _class_groups(columns: Columns, classes: Collection[str]) -> list[ClassGroup]:
    """The sets of columns that are one model's scores for each class."""
    free = columns.numeric()
    taken: set[str] = set()
    accepted = []
    offered = [*candidate_groups(free, classes), *_abbreviated_groups(columns, classes)]
    for candidate in sorted(offered, key=lambda group: -len(group.columns)):
        if not taken.isdisjoint(candidate.columns.values()):
            continue
        if group := _as_one_model(candidate, columns, free, classes):
            accepted.append(group)
            taken.update(group.columns.values())
            free = [name for name in free if name not in taken]
    return accepted


def by_position(name: str, columns: Columns) -> ModelColumns | None:
    """The model that a column of lists, or an array, is."""
    if name in columns.table.arrays:
        return ModelColumns(name, by_position=columns.table.arrays[name])
    if columns.all[name].vectors is None:
        return None
    return ModelColumns(name, by_position=(name,))


def _scores_of(model: ModelColumns, columns: Columns) -> Floats:
    """Rows by classes."""
    own = [columns.all[name] for name in model.by_position or dict(model.class_scores).values()]
    if own[0].vectors is not None:
        return own[0].vectors
    return np.column_stack([column.numbers for column in own])


def top_classes(model: ModelColumns, columns: Columns, truth: Profile) -> Ints:
    """The meaning of each row's most probable class, or 0 where two tie."""
    scores = _scores_of(model, columns)
    labels = [label for label, _ in model.class_scores]
    if not labels and len(truth.labels) == scores.shape[1]:
        labels = list(in_order(truth.labels))
    labels = labels or [str(place) for place in range(scores.shape[1])]
    meanings = np.array([meaning_of(label) for label in labels])[scores.argmax(axis=1)]
    is_tied = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return np.where(is_tied, 0, meanings)


def _are_shares(scores: Floats) -> bool:
    is_summing = np.nanmax(np.abs(scores.sum(axis=1) - 1), initial=0) < _SUM_SLACK
    return bool(is_summing and (scores % 1 > 0).any())


def shares_out_one(model: ModelColumns, columns: Columns) -> bool:
    """Whether it has a probability for each class, as a softmax gives them."""
    return bool(model.by_position or model.class_scores) and _are_shares(_scores_of(model, columns))


def _positional_models(columns: Columns, truth: Profile) -> list[ModelColumns]:
    """Lists and arrays that their names, their sums or the truth show to be class scores."""
    arrays = [name for name, parts in columns.table.arrays.items() if set(parts) <= set(columns)]
    # Bins such as (0, 10] look like lists, and are classes.
    lists = [
        name
        for name, column in columns.items()
        if column.vectors is not None and not holds_labels(column, truth.labels)
    ]
    offered = [
        model
        for name in [*arrays, *lists]
        if not conventions.named(name, _NOT_SCORES) and (model := by_position(name, columns))
    ]
    summing = [model for model in offered if shares_out_one(model, columns)]
    # Logits beside their own probabilities, as Spark ML writes them, are the same model.
    probable = {stem_of(model.name, truth.name) for model in summing}
    found = []
    for model in offered:
        is_said = conventions.is_model_name(model.name)
        is_said = is_said or conventions.named(model.name, "distribution|outputs")
        if model in summing or (is_said and stem_of(model.name, truth.name) not in probable):
            found.append(model)
    return found or [model for model in offered if _picks_the_truth(model, columns, truth)]


def _picks_the_truth(model: ModelColumns, columns: Columns, truth: Profile) -> bool:
    if _scores_of(model, columns).shape[1] != len(truth.labels):
        return False
    return kappa(top_classes(model, columns, truth), truth.meanings) > FOLLOWS


def whole_models(columns: Columns, truth: Profile, classes: Collection[str]) -> list[ModelColumns]:
    """The models with a score for each class, even one that only a predicted label holds."""
    known = set(classes)
    for name, column in columns.items():
        if conventions.is_model_name(name) and holds_labels(column, classes):
            known |= column.labels
    models = _positional_models(columns, truth)
    rest = columns.without(*(name for model in models for name in model.columns))
    groups = _class_groups(rest, known)
    # Scores for none of the truth's classes are another outcome's.
    own = [each for each in groups if len(classes) <= 2 or set(each.columns) & set(classes)]
    return models + [model_of(group, truth.name) for group in own]
