"""One model on one class against the rest: its scores, its ranking and its curves."""

import numpy as np

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import calibration, curves
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.confusion import outcome_codes
from modelacc_gui.metrics.ranking import Ranking, rank_scores
from modelacc_gui.review.filtering import restricted, rows_in
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Review


def labels_only(model: str) -> str:
    return f"'{model}' gives labels, not scores, so it has no threshold and no curve"


def _reversed(scores: Floats) -> Floats:
    # Rounded, so that 1 - 0.9 is the 0.1 that a user would type as a threshold.
    is_probability = scores.min() >= 0 and scores.max() <= 1
    return np.round(1 - scores, 15) if is_probability else -scores


@question("Preparing scores", quick=True)
def binary_columns(ask: Asker, judged: ModelOnRows) -> tuple[Bools, Floats]:
    """Whether each row is positive, and its score. A label scores 1 or 0."""
    if not judged.scope.is_whole:
        # Cut from the whole, so that a filter cannot change how scores are reversed.
        rows = ask(rows_in(judged.scope))
        restricted(ask, judged.scope)
        is_positive, scores = ask(binary_columns(judged.on(judged.scope.data)))
        return is_positive[rows], scores[rows]
    data = judged.scope.data
    model, code = data.model(judged.model), data.classes.index(judged.positive or "")
    if not judged.has_scores:
        return data.truth == code, (data.labels_of(model.name) == code).astype(np.float64)
    own = model.values if model.values is not None else model.class_scores[code]
    if own is None:
        own = _reversed(np.asarray(model.class_scores[1 - code]))
    if judged.transform != "none":
        own = calibration.sigmoid(own) if judged.transform == "sigmoid" else _reversed(own)
    return data.truth == code, own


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
