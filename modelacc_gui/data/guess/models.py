"""The models that a supposed truth has: which outputs are taken, and which belong together."""

from collections.abc import Collection, Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.class_names import ClassGroup, candidate_groups, with_siblings
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import (
    ROWS_TO_TELL,
    as_numbers,
    decides,
    gives_the_prediction,
    holds_labels,
    is_confidence_in,
    kappa,
    tracks,
)
from modelacc_gui.data.guess.candidate import (
    ENOUGH,
    ONLY_THE_ROLES_WORD,
    PROMISING,
    Candidate,
    for_output,
)
from modelacc_gui.data.guess.class_columns import (
    by_position,
    sums_to_one,
    top_classes,
    whole_models,
)
from modelacc_gui.data.guess.evidence import total
from modelacc_gui.data.guess.layouts import layout_of
from modelacc_gui.data.guess.model_names import in_file_order, model_of, stem_of
from modelacc_gui.data.guess.outputs import candidates
from modelacc_gui.data.guess.quantiles import describing_columns, quantile_columns, with_quantiles
from modelacc_gui.data.profile import Columns, correlation
from modelacc_gui.data.roles import AS_BINARY, UNNAMED_MODEL, ModelColumns, Output, TaskName
from modelacc_gui.data.search_names import is_held_out, is_of_training, training_mate
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_ONE_FOR_EACH_CLASS = 2.5
_USUAL_THRESHOLD = 0.5
_RESTATES = 0.98
"""A label that agrees this well with a model's most probable class is that model's."""


class Models(Struct, frozen=True, kw_only=True):
    models: tuple[ModelColumns, ...]
    candidates: Sequence[Candidate]
    """Every column that was weighed, whether or not it was taken."""

    @property
    def taken(self) -> list[Candidate]:
        columns = {name for model in self.models for name in model.columns}
        return [each for each in self.candidates if each.name in columns]

    @property
    def lead(self) -> Candidate | None:
        """The output with the most evidence. It speaks for the reading."""
        return max(self.taken, key=lambda each: (each.weight, each.agreement), default=None)

    def unused(self, taken: Collection[str]) -> tuple[str, ...]:
        outputs = [name for model in self.models for name in model.columns]
        likely = [
            each.name
            for each in self.candidates
            if each.weight >= PROMISING or _stands_between(each, outputs)
        ]
        return tuple(name for name in likely if name not in taken)


def _stands_between(one: Candidate, outputs: Collection[str]) -> bool:
    """A model that diverged is off the truth's scale, and still has its place among the others."""
    if one.kind != "quantity" or total(one.by_name) < 0:
        return False
    header = one.column.table.columns
    place = header.index(one.name)
    neighbours = header[max(0, place - 1) : place + 2]
    is_inside = sum(name in outputs for name in neighbours) == 2
    return is_inside and any(each.weight > 0 for each in one.by_values)


def regressors(columns: Columns, truth: Profile) -> Models:
    quantiles = quantile_columns(columns, truth)
    weighed = candidates(columns.without(*describing_columns(columns, quantiles)), truth, None)
    chosen = [each.name for each in weighed if each.weight >= ENOUGH]
    chosen = [name for name in chosen if not _is_of_the_training_rows(name, chosen, columns)]
    models = with_quantiles([ModelColumns(name, prediction=name) for name in chosen], quantiles)
    for model in models:
        if model.prediction and model.prediction not in chosen:
            weighed += stated(model, columns, truth, None)
    return Models(models=in_file_order(models, columns), candidates=weighed)


def _is_of_the_training_rows(name: str, chosen: Sequence[str], columns: Columns) -> bool:
    """One model's predictions of training and test rows, each in a column of its own."""
    if not is_of_training(name):
        return False
    mates = [each for each in filter(is_held_out, chosen) if training_mate(each, chosen) == name]
    is_known = np.isfinite(columns[name].numbers)
    return any(not (is_known & np.isfinite(columns[each].numbers)).any() for each in mates)


def classifiers(columns: Columns, truth: Profile, classes: Collection[str]) -> Models:
    whole = whole_models(columns, truth, classes)
    rest = columns.without(*(name for model in whole for name in model.columns))
    weighed = candidates(rest, truth, classes, has_models=bool(whole))
    stems = {stem_of(model.name, truth.name) for model in whole}
    scores = []
    labels = []
    for each in weighed:
        is_restated = stem_of(each.name, truth.name) in stems
        if each.kind == "label" and (each.weight >= ENOUGH or (is_restated and each.weight > 0)):
            labels.append(each.column)
        elif each.weight >= ENOUGH and not is_restated:
            scores.append(each.column)
    labels, certain = _without_certain_scores(labels, truth)
    models = whole + _single_scores(_without_restating_pair(scores, rest) + certain)
    for label in labels:
        models = _with_label(models, label, columns, truth)
    if len(classes) > 2:
        models = [_with_confidence(model, rest, len(models) == 1) for model in models]
    weighed += [_as_candidate(model, columns, truth) for model in whole]
    return Models(models=in_file_order(models, columns), candidates=weighed)


def _without_certain_scores(
    labels: list[Profile], truth: Profile
) -> tuple[list[Profile], list[Profile]]:
    """The labels, and apart from them the scores that only look like labels.

    A fully grown tree's probabilities are all 0 or 1. Those that are not its label again, such as
    a confidence that is always 1, are in neither list.
    """
    said = {
        stem_of(each.name, truth.name): each for each in labels if not _is_named_as_a_score(each)
    }
    kept = []
    certain = []
    for column in labels:
        stem = stem_of(column.name, truth.name)
        without_class = stem - truth.labels
        mate = said.get(stem)
        is_of_a_label = stem in said or without_class in said
        if not (is_of_a_label and _is_named_as_a_score(column) and column.is_probability):
            kept.append(column)
        elif mate and truth.distinct <= 2 and np.array_equal(column.meanings, mate.meanings):
            certain.append(column)
    return kept, certain


def _is_named_as_a_score(column: Profile) -> bool:
    return names.says(column.name, names.PROBABILITY_WORDS | names.SCORE_WORDS)


def stated(
    model: ModelColumns, columns: Columns, truth: Profile, classes: Collection[str] | None
) -> list[Candidate]:
    """The candidate of a model that is known to be one, if its values suit this truth."""
    if model.class_scores or model.by_position:
        return [_as_candidate(model, columns, truth)]
    name = model.columns[0]
    found = candidates(columns.only(name), truth, classes)
    by_name = (for_output(name, ONLY_THE_ROLES_WORD, "its name"),)
    return [replace(each, by_name=by_name, by_company=()) for each in found]


def _as_candidate(model: ModelColumns, columns: Columns, truth: Profile) -> Candidate:
    """A model with a score for each class, under its first column."""
    name = model.columns[0]
    agreement = kappa(top_classes(model, columns, truth), truth.meanings)
    lists = columns.all[name].vectors
    if model.class_scores and truth.distinct == 2:
        agreement = tracks(columns.all[name], truth)
    elif lists is not None and lists.shape[1] == 1 and truth.distinct == 2:
        agreement = abs(correlation(lists[:, 0], as_numbers(truth)))
    return Candidate(
        column=columns.all[name],
        kind="score",
        agreement=max(0.0, agreement),
        by_name=(for_output(name, ONLY_THE_ROLES_WORD, "a score for each class"),),
        by_values=(for_output(name, _ONE_FOR_EACH_CLASS, "a score for each class"),),
    )


def _without_restating_pair(scores: list[Profile], columns: Columns) -> list[Profile]:
    """A probability for each of two classes, beside a copy of one of them, is that one model."""
    plain = [each for each in scores if not names.stem(each.name)]
    pair = [each for each in scores if names.stem(each.name)]
    if len(plain) != 1 or len(pair) != 2 or not sums_to_one(columns, [one.name for one in pair]):
        return scores
    is_copied = any(np.allclose(plain[0].numbers, one.numbers, equal_nan=True) for one in pair)
    return plain if is_copied else scores


def _single_scores(scores: list[Profile]) -> list[ModelColumns]:
    """A margin beside its own probability is the same model."""
    probable = {names.stem(column.name) for column in scores if column.is_probability}
    kept = [each for each in scores if each.is_probability or names.stem(each.name) not in probable]
    return [ModelColumns(column.name, score=column.name) for column in kept]


def _with_label(
    models: list[ModelColumns], label: Profile, columns: Columns, truth: Profile
) -> list[ModelColumns]:
    """A label joins the scores that it is named like or made from, or else is a model."""
    stem = stem_of(label.name, truth.name)
    scored = [model for model in models if model.columns != [model.prediction]]
    mates = [model for model in scored if stem_of(model.name, truth.name) == stem]
    if len(mates) != 1 or mates[0].prediction:
        mates = [model for model in scored if _gives(model, label, columns, truth)]
    if not mates and len(models) == len(scored) == 1 and not stem:
        mates = [model for model in scored if _is_sure_of(model, label, columns)]
    if not mates:
        return [*models, ModelColumns(label.name, prediction=label.name)]
    if mates[0].prediction:
        return models
    return [_labelled(model, label, columns) if model is mates[0] else model for model in models]


def _gives(model: ModelColumns, label: Profile, columns: Columns, truth: Profile) -> bool:
    if model.score:
        score = columns.all[model.score]
        is_unnamed = not stem_of(score.name, truth.name)
        return gives_the_prediction(score, label) or (is_unnamed and _rounds_to(score, label))
    if len(label.texts) < ROWS_TO_TELL:
        return False
    is_of_two = 0 < len(model.class_scores) <= 2
    if is_of_two and decides(columns.all[model.class_scores[0][1]], label):
        return True
    return kappa(top_classes(model, columns, truth), label.meanings) > _RESTATES


def _rounds_to(score: Profile, label: Profile) -> bool:
    """However few rows are flagged, which leaves their order too little to tell by."""
    if not score.is_share or len(label.texts) < ROWS_TO_TELL:
        return False
    return np.array_equal(score.numbers >= _USUAL_THRESHOLD, label.numbers)


def _is_sure_of(model: ModelColumns, label: Profile, columns: Columns) -> bool:
    if model.score is None:
        return False
    layout = layout_of(columns)
    is_usual = layout is not None and layout.confidence == model.score
    # Hugging Face's pipelines write these two, under whatever else the table has.
    is_usual = is_usual or names.named(f"{label.name} {model.score}", "label score")
    return is_confidence_in(columns.all[model.score], label, is_usual)


def _labelled(model: ModelColumns, label: Profile, columns: Columns) -> ModelColumns:
    is_confidence = _is_sure_of(model, label, columns)
    return replace(model, prediction=label.name, score_is_of_prediction=is_confidence)


def _with_confidence(model: ModelColumns, columns: Columns, is_alone: bool) -> ModelColumns:
    """One share beside a label of many classes can only be the confidence in that label."""
    if model.columns != [model.prediction]:
        return model
    shares = [
        name
        for name, column in columns.items()
        if names.says(name, names.PROBABILITY_WORDS | {"score"})
        and column.is_share
        and len(column.finite) == len(column.numbers)
    ]
    own = [name for name in shares if names.stem(name) == names.stem(model.name)]
    if not own and is_alone and not sums_to_one(columns, shares):  # Or else 1 is a class.
        own = [name for name in shares if set(names.stem(name)) <= {"top", "1"}]
    if len(own) != 1:
        return model
    return replace(model, score=own[0], score_is_of_prediction=True)


def named_models(
    outputs: Sequence[Output],
    task: TaskName,
    columns: Columns,
    truth: str,
    classes: Collection[str],
) -> list[ModelColumns]:
    """The models that the user's own choice of columns describes."""
    listed = {output: model for output in outputs if (model := by_position(output.name, columns))}
    plain = [output for output in outputs if output not in listed]
    if task == "multiclass" and any(output.kind == "score" for output in plain):
        return [*listed.values(), *_of_class_columns(plain, truth, classes)]
    models = []
    for output in outputs:
        if output in listed:
            models.append(listed[output])
        elif output.kind == "score" and task == "binary":
            models.append(_of_score(output.name, columns, truth, classes))
        else:
            models.append(ModelColumns(output.name, prediction=output.name))
    return models


def _of_class_columns(
    outputs: Sequence[Output], truth: str, classes: Collection[str]
) -> list[ModelColumns]:
    scores = [output.name for output in outputs if output.kind == "score"]
    labels = [output.name for output in outputs if output.kind != "score"]
    group = next(iter(candidate_groups(scores, classes)), ClassGroup("", "", {}))
    group = with_siblings(group, scores)
    if unmatched := [name for name in scores if name not in group.columns.values()]:
        raise InputError(
            f"In a multiclass task each score column must name its class. {listing(unmatched)} "
            f"names none of {listing(classes)}.",
            AS_BINARY,
        )
    model = model_of(group, truth)
    if len(labels) == 1:
        return [replace(model, name=model.name or labels[0], prediction=labels[0])]
    others = [ModelColumns(name, prediction=name) for name in labels]
    return [replace(model, name=model.name or UNNAMED_MODEL), *others]


def _of_score(name: str, columns: Columns, truth: str, classes: Collection[str]) -> ModelColumns:
    """A confidence means nothing without the label that it is the confidence in."""
    model = ModelColumns(name, score=name)
    for other, label in columns.all.items():
        is_said = names.is_model_name(other) or names.named(other, "label")
        is_beside = is_said and other != truth and stem_of(other, truth) == stem_of(name, truth)
        if is_beside and holds_labels(label, classes) and _is_sure_of(model, label, columns):
            return _labelled(model, label, columns)
    return model
