"""One model on one class against the rest: its scores, its ranking and its curves."""

from dataclasses import replace

import numpy as np

from modelacc_gui.data.tables.predictions import holds_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import calibration, curves
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.confusion import outcome_codes
from modelacc_gui.metrics.multiclass import probability_of_truth, softmax
from modelacc_gui.metrics.ranking import Ranking, rank_scores
from modelacc_gui.review.filtering import restricted, rows_in
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import TOP_LABEL, ModelOnRows, Review, Scope


def labels_only(model: str) -> str:
    return f"'{model}' gives labels, not scores, so it has no threshold and no curve"


def _reversed(scores: Floats) -> Floats:
    # Rounded, so that 1 - 0.9 is the 0.1 that a user would type as a threshold.
    is_probability = scores.min() >= 0 and scores.max() <= 1
    return np.round(1 - scores, 15) if is_probability else -scores


@question("Taking the softmax", quick=True)
def _softmax(ask: Asker, scope: Scope, model: str) -> tuple[Floats | None, ...]:
    scores = restricted(ask, scope).model(model).class_scores
    shares = iter(softmax([column for column in scores if column is not None]))
    return tuple(None if column is None else next(shares) for column in scores)


def class_scores_of(ask: Asker, judged: ModelOnRows) -> tuple[Floats | None, ...]:
    scores = restricted(ask, judged.scope).model(judged.model).class_scores
    return (
        ask(_softmax(judged.scope, judged.model))
        if scores and judged.transform == "softmax"
        else scores
    )


def _top_label_columns(ask: Asker, judged: ModelOnRows) -> tuple[Bools, Floats]:
    data = judged.scope.data
    model = data.model(judged.model)
    if model.labels is None:  # Two classes, of which the likelier is the answer.
        is_positive, scores = ask(binary_columns(replace(judged, positive=data.positive)))
        return is_positive == (scores >= 0.5), np.maximum(scores, np.round(1 - scores, 15))
    if model.confidence is not None:
        return data.truth == model.labels, model.confidence
    columns = [
        np.zeros(len(data)) if each is None else each for each in class_scores_of(ask, judged)
    ]
    return data.truth == model.labels, probability_of_truth(model.labels, columns)


@question("Preparing scores", quick=True)
def binary_columns(ask: Asker, judged: ModelOnRows) -> tuple[Bools, Floats]:
    """Whether each row is positive, and its score. A label scores 1 or 0."""
    if not judged.scope.is_whole:
        # Taken from the whole, so that a filter cannot change how scores are reversed.
        rows = ask(rows_in(judged.scope))
        restricted(ask, judged.scope)
        is_positive, scores = ask(binary_columns(judged.on(judged.scope.data)))
        return is_positive[rows], scores[rows]
    if judged.positive == TOP_LABEL:
        return _top_label_columns(ask, judged)
    data = judged.scope.data
    code = data.classes.index(judged.positive or "")
    is_positive = holds_class(data.truth, code)
    if not judged.has_scores:
        return is_positive, holds_class(data.labels_of(judged.model), code).astype(np.float64)
    own = data.model(judged.model).values
    if own is None:
        by_class = class_scores_of(ask, judged)
        own = by_class[code]
        if own is None:
            own = _reversed(np.asarray(by_class[1 - code]))
    if judged.transform == "sigmoid":
        own = calibration.sigmoid(own)
    elif judged.transform == "reverse":
        own = _reversed(own)
    return is_positive, own


@question("Sorting scores")
def ranking(ask: Asker, judged: ModelOnRows) -> Ranking:
    sample = restricted(ask, judged.scope).sample
    return rank_scores(*ask(binary_columns(judged)), sample.weights)


def full_ranking(ask: Asker, judged: ModelOnRows) -> Ranking:
    """A ranking from which curves can be drawn."""
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(judged.model)}.")
    ranked = ask(ranking(judged))
    if not ranked.has_both_classes:
        raise Unavailable(f"There is no curve, because {ranked.missing_class}.")
    return ranked


def scored_models(ask: Asker, review: Review) -> list[ModelOnRows]:
    """Every model that has curves, ranked side by side."""
    judged_models = [s for s in map(review.one_class, review.data.names) if s.has_scores]
    ask.each(map(ranking, judged_models))
    full_ranking(ask, judged_models[0] if judged_models else review.one_class(review.model))
    return judged_models


@question("Placing rows in the ranking")
def rank_cells(ask: Asker, judged: ModelOnRows) -> Ints:
    return ask(ranking(judged)).cells_of(*ask(binary_columns(judged)))


@question("Tracing the ROC curve", quick=True)
def roc(ask: Asker, judged: ModelOnRows) -> curves.Curve:
    return curves.roc_curve(full_ranking(ask, judged))


@question("Tracing the precision-recall curve", quick=True)
def precision_recall(ask: Asker, judged: ModelOnRows) -> curves.Curve:
    return curves.pr_curve(full_ranking(ask, judged))


def outcomes(ask: Asker, judged: ModelOnRows, threshold: float) -> Ints:
    is_positive, scores = ask(binary_columns(judged))
    return outcome_codes(is_positive, scores >= threshold)
