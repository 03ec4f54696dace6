"""All that turns one model's outputs into decisions, and what it makes of rows with no truth."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import abstention, is_abstaining, top_label
from modelacc_gui.review.scores.conformal import Promise, promise_of, whole_cutoff
from modelacc_gui.review.scores.one_class import confidence_of, outputs_of, scored_class, scores_of
from modelacc_gui.review.scores.recalibrating import as_fitted
from modelacc_gui.review.scores.thresholds import (
    chosen_threshold,
    is_class_threshold_unchosen,
    review_start,
)
from modelacc_gui.review.state.review import ModelOnRows, Review, Scope
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.review.state.steps import Complement

# Scripts read these names.
REPAIRED = "repaired_score"
DECISION = "decision"
SET = "prediction_set"
LOW = "interval_low"
HIGH = "interval_high"
ABSTAIN = "abstain"
BETWEEN_LABELS = ", "


def of_class(column: str, label: str) -> str:
    return f"{column}_{label}"


class Ladder(Struct, frozen=True):
    """A row gets the label of the first threshold that its score for one class reaches."""

    judged: ModelOnRows
    rungs: tuple[tuple[float, str], ...]
    otherwise: str


class Policy(Struct, frozen=True):
    """Nothing in it is left to fit or to solve."""

    judged: ModelOnRows
    is_recalibrated: bool
    ladders: dict[str, Ladder]
    """By class. Where the likeliest class is the answer, only for those given a threshold."""
    abstain_below: float | None
    promise: Promise | None
    cutoff: float
    """That of the promise, if there is one."""

    @property
    def data(self) -> Predictions:
        return self.judged.scope.data

    @property
    def has_repair(self) -> bool:
        return self.is_recalibrated or self.promise is not None


def _ladder(ask: Asker, review: Review) -> Ladder:
    model = as_fitted(ask, review.model_named(review.model))
    judged = ModelOnRows(Scope(review.data), model, review.positive)
    threshold = chosen_threshold(ask, review, review.model).value
    start = review_start(ask, review, review.model)
    if start is None or review.data.traits.has_label_sets:
        return Ladder(judged, ((threshold, review.positive),), review.negative)
    return Ladder(judged, ((threshold, "flag"), (start, "review")), "pass")


def _ladders(ask: Asker, review: Review) -> dict[str, Ladder]:
    traits = review.data.traits
    if traits.has_threshold:
        return {review.positive: _ladder(ask, review)}
    views = [review.changed(ViewSettings.positive.to(label)) for label in review.data.classes]
    if traits.has_top_label:
        views = [
            view
            for view in views
            if view.one_class(view.model).has_scores and not is_class_threshold_unchosen(view)
        ]
    return {view.positive: _ladder(ask, view) for view in views}


def _abstain_below(ask: Asker, review: Review) -> float | None:
    if not is_abstaining(review) or not review.data.traits.has_one_label:
        return None
    if review.settings.confidence.goal is None and review.data.truth is None:
        top_label(review, review.model)  # Refuses a model that gives no confidence.
        return review.settings.confidence.below
    return abstention(ask, review, review.model).threshold


def policy_of(ask: Asker, review: Review) -> Policy:
    """For the model on show. Rows need no truth once the review holds its thresholds and fits."""
    data = review.data
    promise = promise_of(review, review.model)
    if promise is None and not data.traits.has_classes:
        advice = " Give it conformal intervals first." if data.traits.has_quantities else ""
        raise Unavailable(
            f"'{review.model}' predicts no class, so there is nothing to decide.{advice}"
        )
    model = as_fitted(ask, review.model_named(review.model))
    positive = review.positive if data.traits.has_classes else None
    return Policy(
        judged=ModelOnRows(Scope(data), model, positive),
        is_recalibrated=review.model in review.recalibrated,
        ladders=_ladders(ask, review),
        abstain_below=_abstain_below(ask, review),
        promise=promise,
        cutoff=0.0 if promise is None else whole_cutoff(ask, promise).cutoff,
    )


def confidence_in(ask: Asker, judged: ModelOnRows) -> Floats:
    if judged.scope.data.traits.has_top_label:
        confidence = confidence_of(outputs_of(ask, judged))
    else:
        scores = scores_of(ask, scored_class(ask, judged))
        confidence = np.maximum(scores, Complement().of(scores))
    if confidence.min() < 0 or confidence.max() > 1:
        raise Unavailable(
            f"The scores of '{judged.name}' are not probabilities, so it cannot abstain."
        )
    return confidence


def _climbed(ask: Asker, ladder: Ladder) -> pl.Series:
    scores = scores_of(ask, ladder.judged)
    reached = [scores >= threshold for threshold, _ in ladder.rungs]
    places = np.select(reached, list(range(len(reached))), len(reached))
    return pl.Series([*(label for _, label in ladder.rungs), ladder.otherwise])[places]


def _listed(labels: Iterable[str], are_in: Iterable[Bools]) -> pl.Series:
    parts = [
        pl.when(pl.lit(pl.Series(is_in))).then(pl.lit(label))
        for label, is_in in zip(labels, are_in, strict=True)
    ]
    return pl.select(pl.concat_str(parts, separator=BETWEEN_LABELS, ignore_nulls=True)).to_series()


def _decisions(ask: Asker, policy: Policy) -> dict[str, pl.Series]:
    data = policy.data
    if data.traits.has_label_sets:
        flags = (scores_of(ask, own.judged) >= own.rungs[0][0] for own in policy.ladders.values())
        return {DECISION: _listed(policy.ladders, flags)}
    if data.traits.has_top_label:
        columns = {DECISION: pl.Series(data.classes)[data.labels_of(policy.judged.name)]}
        for label, ladder in policy.ladders.items():
            columns[of_class(DECISION, label)] = _climbed(ask, ladder)
    else:
        (ladder,) = policy.ladders.values()
        columns = {DECISION: _climbed(ask, ladder)}
    if policy.abstain_below is None:
        return columns
    unsure = np.flatnonzero(confidence_in(ask, policy.judged) < policy.abstain_below)
    return {name: column.scatter(unsure, ABSTAIN) for name, column in columns.items()}


def _repaired_scores(ask: Asker, policy: Policy) -> dict[str, pl.Series]:
    if policy.data.traits.has_threshold:
        return {REPAIRED: pl.Series(scores_of(ask, policy.judged))}
    return {
        of_class(REPAIRED, label): pl.Series(scores_of(ask, replace(policy.judged, positive=label)))
        for label in policy.data.classes
    }


def _promised(ask: Asker, policy: Policy, promise: Promise) -> dict[str, pl.Series]:
    outputs = outputs_of(ask, policy.judged)
    if not policy.data.traits.has_classes:
        values = pl.Series(outputs.values)
        return {LOW: values - policy.cutoff, HIGH: values + policy.cutoff}
    misfits = promise.misfits_by_class(promise.checked(outputs, policy.data))
    return {SET: _listed(policy.data.classes, (each <= policy.cutoff for each in misfits))}


def decided_columns(ask: Asker, policy: Policy) -> pl.DataFrame:
    """One line for each of the policy's rows."""
    columns: dict[str, pl.Series] = {}
    if policy.is_recalibrated:
        columns |= _repaired_scores(ask, policy)
    if policy.data.traits.has_classes:
        columns |= _decisions(ask, policy)
    if policy.promise is not None:
        columns |= _promised(ask, policy, policy.promise)
    return pl.DataFrame(columns)
