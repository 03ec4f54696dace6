"""The confidence below which a model abstains, and the rows that it then answers."""

import numpy as np

from modelacc_gui.data.tables.predictions import Outputs, Predictions
from modelacc_gui.errors import Remedy, Unavailable, use
from modelacc_gui.metrics.binary.goals import Goal, Solution
from modelacc_gui.metrics.multiclass.abstention import assured_threshold, widest_threshold
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, outputs_of, ranked_scores
from modelacc_gui.review.scores.thresholds import trial_worth
from modelacc_gui.review.state.models import Model
from modelacc_gui.review.state.review import ModelOnRows, Review, Scope


@question("Solving for the accuracy", quick=True)
def _widest(ask: Asker, top: ModelOnRows, accuracy: float) -> Solution:
    return widest_threshold(ask(ranked_scores(top)), accuracy)


@question("Assuring the accuracy")
def _assured(ask: Asker, top: ModelOnRows, accuracy: float) -> Solution:
    plain = ask(_widest(top, accuracy))
    worth = trial_worth(ask, top, Goal("precision", accuracy), plain.threshold)
    return assured_threshold(ask(ranked_scores(top)), accuracy, worth)


def top_label(review: Review, model: str) -> ModelOnRows:
    data = review.data
    if not data.traits.has_one_label:
        raise Unavailable("Abstaining needs one class for each row.")
    top = review.one_class(model).on_top_label()
    if not top.has_scores:
        raise Unavailable(f"'{model}' does not say how confident it is.", use("{confidence}"))
    return top


def is_abstaining(review: Review) -> bool:
    chosen = review.settings.confidence
    return chosen.goal is not None or chosen.below is not None


def kept_abstention(review: Review, model: str) -> float | None:
    """The confidence that the goal gave on earlier data, which holds as a threshold does."""
    chosen = review.settings.confidence
    kept = review.kept_for(model).abstention
    if kept is None or (kept.goal, kept.assured) != (chosen.goal, chosen.assured):
        return None
    return kept.below


def abstention(ask: Asker, review: Review, model: str) -> Solution:
    top = top_label(review, model)
    if (kept := kept_abstention(review, model)) is not None:
        return Solution(kept)
    if not ask(ranked_scores(top.on(review.data))).is_probability:
        raise Unavailable(
            f"The scores of '{model}' are not probabilities.",
            Remedy("If they are logits, use {logits}.", ""),
        )
    chosen = review.settings.confidence
    if chosen.goal is None:
        return Solution(chosen.below or 0.0)
    solve = _assured if chosen.assured else _widest
    return ask(solve(top.within(review.tuning_scope), chosen.goal))


@question("Choosing the rows that are answered", quick=True)
def _answered(ask: Asker, top: ModelOnRows, threshold: float) -> Predictions:
    is_right, confidence = ask(binary_columns(top))
    rows = restricted(ask, top.scope)
    labels = outputs_of(ask, top).labels
    if labels is None:
        labels = np.where(is_right, rows.codes, 1 - rows.codes)
    kept = np.flatnonzero(confidence >= threshold)
    if not len(kept):
        raise Unavailable("No row is answered at this confidence.")
    return replace(rows, models=(Outputs(top.name, labels=labels),)).take(kept)


def answered_rows(ask: Asker, review: Review) -> ModelOnRows:
    """The model on show, with its top labels, on the rows where it does not abstain."""
    threshold = abstention(ask, review, review.model).threshold
    rows = ask(_answered(top_label(review, review.model), threshold))
    return ModelOnRows(Scope(rows), Model.as_read(review.model))


def follows_abstention(review: Review) -> bool:
    """Whether the matrix on show holds only the rows that are answered."""
    return (
        review.data.traits.has_top_label
        and is_abstaining(review)
        and review.one_class(review.model).on_top_label().has_scores
    )
