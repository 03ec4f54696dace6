"""One model on one class against the rest: its scores, its ranking and its curves."""

import numpy as np

from modelacc_gui.data.tables.predictions import Outputs, holds_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.binary import curves
from modelacc_gui.metrics.binary.confusion import outcome_codes
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, rank_scores
from modelacc_gui.metrics.multiclass.class_rates import probability_of_truth
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.recalibrating import recalibrated_outputs
from modelacc_gui.review.state.models import Model
from modelacc_gui.review.state.review import TOP_LABEL, ModelOnRows, Review, Scope
from modelacc_gui.review.state.steps import Complement


def labels_only(model: str) -> str:
    return f"'{model}' gives labels, not scores, so it has no threshold and no curve"


@question("Working out the scores", quick=True)
def _derived(ask: Asker, scope: Scope, model: Model) -> Outputs:
    if model.needs_fitting:
        return recalibrated_outputs(ask, scope, model)
    return model.outputs_in(restricted(ask, scope))


def outputs_of(ask: Asker, judged: ModelOnRows) -> Outputs:
    """What the model says of the rows in scope, after its steps."""
    if judged.model.steps:
        return ask(_derived(judged.scope, judged.model))
    return judged.model.outputs_in(restricted(ask, judged.scope))


def class_scores_of(ask: Asker, judged: ModelOnRows) -> tuple[Floats | None, ...]:
    return outputs_of(ask, judged).class_scores


def scored_class(ask: Asker, judged: ModelOnRows) -> ModelOnRows:
    """The one of two classes from whose score the confidence is taken."""
    data = judged.scope.data
    code = data.classes.index(data.positive or data.classes[-1])
    by_class = class_scores_of(ask, judged)
    if by_class and by_class[code] is None:
        code = 1 - code
    return replace(judged, positive=data.classes[code])


def _top_label_columns(ask: Asker, judged: ModelOnRows) -> tuple[Bools, Floats]:
    rows = restricted(ask, judged.scope)
    outputs = outputs_of(ask, judged)
    if outputs.labels is None:  # Two classes, of which the likelier is the answer.
        is_positive, scores = ask(binary_columns(scored_class(ask, judged)))
        return is_positive == (scores >= 0.5), np.maximum(scores, Complement().of(scores))
    return rows.actual == outputs.labels, confidence_of(outputs)


def confidence_of(outputs: Outputs) -> Floats:
    """The confidence in each row's predicted label, where there are three classes or more."""
    if outputs.confidence is not None:
        return outputs.confidence
    labels = np.asarray(outputs.labels)
    columns = [np.zeros(len(labels)) if each is None else each for each in outputs.class_scores]
    return probability_of_truth(labels, columns)


def scores_of(ask: Asker, judged: ModelOnRows) -> Floats:
    """Each row's score for the positive class, which needs no truth. A label scores 1 or 0."""
    outputs = outputs_of(ask, judged)
    if judged.positive == TOP_LABEL:
        return confidence_of(outputs)
    code = judged.scope.data.classes.index(judged.positive or "")
    if not judged.has_scores:
        return holds_class(np.asarray(outputs.labels), code).astype(np.float64)
    if outputs.values is not None:
        return outputs.values
    return np.asarray(outputs.class_scores[code])


@question("Preparing scores", quick=True)
def binary_columns(ask: Asker, judged: ModelOnRows) -> tuple[Bools, Floats]:
    """Whether each row is positive, and its score."""
    if judged.positive == TOP_LABEL:
        return _top_label_columns(ask, judged)
    rows = restricted(ask, judged.scope)
    code = rows.classes.index(judged.positive or "")
    return holds_class(rows.actual, code), scores_of(ask, judged)


@question("Sorting scores")
def ranked_scores(ask: Asker, judged: ModelOnRows) -> RankedScores:
    sample = restricted(ask, judged.scope).sample
    return rank_scores(*ask(binary_columns(judged)), sample.weights)


def ranked_for_curves(ask: Asker, judged: ModelOnRows) -> RankedScores:
    """A ranking from which curves can be drawn."""
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(judged.name)}.")
    ranked = ask(ranked_scores(judged))
    if not ranked.has_both_classes:
        raise Unavailable(f"There is no curve, because {ranked.missing_class}.")
    return ranked


def scored_models(ask: Asker, review: Review) -> list[ModelOnRows]:
    """Every model that has curves, ranked side by side."""
    judged_models = [s for s in map(review.one_class, review.data.names) if s.has_scores]
    ask.each(map(ranked_scores, judged_models))
    ranked_for_curves(ask, judged_models[0] if judged_models else review.one_class(review.model))
    return judged_models


@question("Placing rows in the ranking")
def rank_cells(ask: Asker, judged: ModelOnRows) -> Ints:
    return ask(ranked_scores(judged)).cells_of(*ask(binary_columns(judged)))


@question("Tracing the ROC curve", quick=True)
def roc(ask: Asker, judged: ModelOnRows) -> curves.Curve:
    return curves.roc_curve(ranked_for_curves(ask, judged))


@question("Tracing the precision-recall curve", quick=True)
def precision_recall(ask: Asker, judged: ModelOnRows) -> curves.Curve:
    return curves.pr_curve(ranked_for_curves(ask, judged))


def outcomes(ask: Asker, judged: ModelOnRows, threshold: float) -> Ints:
    is_positive, scores = ask(binary_columns(judged))
    return outcome_codes(is_positive, scores >= threshold)
