"""A model's conformal cutoff, and the sets or intervals that it gives."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Outputs, Predictions
from modelacc_gui.errors import Remedy, Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.multiclass.class_rates import probability_fault
from modelacc_gui.metrics.repairs.conformal import cutoff_of, rows_needed, rows_worth
from modelacc_gui.metrics.repairs.folds import FOLDS
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.cross_fitting import (
    Folds,
    Tuning,
    folds_of,
    record_of,
    why_not_cross_fitted,
)
from modelacc_gui.review.scores.one_class import outputs_of
from modelacc_gui.review.scores.recalibrating import as_fitted
from modelacc_gui.review.state.amended import scored_in_full
from modelacc_gui.review.state.fitted import KeptCutoff
from modelacc_gui.review.state.models import Model
from modelacc_gui.review.state.repair_steps import score_for
from modelacc_gui.review.state.review import ModelOnRows, Review, Scope
from modelacc_gui.review.state.settings import RepairSettings

USUAL_LEVEL = 0.9
_STOP = Remedy("", "Do Without", RepairSettings.level.to(None))


def conformal_models(data: Predictions) -> list[str]:
    """The models that can have sets, or intervals."""
    if data.traits.has_quantities and data.traits.needs_truth:
        return list(data.names)
    return scored_in_full(data)


class Promise(Struct, frozen=True):
    """That a model's sets or intervals hold this share of the truths."""

    model: Model
    level: float
    positive: int | None
    """With a threshold, the code of the class that the score is for."""
    tuning: Tuning
    is_tuned_on_judged: bool
    kept: KeptCutoff | None

    def refusal(self, reason: str) -> Unavailable:
        what = "sets" if self.tuning.scope.data.traits.has_classes else "intervals"
        return Unavailable(
            f"'{self.model.name}' cannot have {100 * self.level:g}% {what}: {reason}.", _STOP
        )

    def checked(self, outputs: Outputs, rows: Predictions) -> Outputs:
        if rows.traits.has_threshold and not outputs.are_probabilities:
            raise self.refusal("its scores are not probabilities")
        if rows.traits.has_top_label and (fault := probability_fault(outputs.score_columns)):
            raise self.refusal(fault)
        return outputs

    def misfits_by_class(self, outputs: Outputs) -> Iterator[Floats]:
        """One minus each class's probability. A class is in the set while that is low enough."""
        if self.positive is None:
            return (1 - column for column in outputs.score_columns)
        scores = score_for(outputs, self.positive)
        return (1 - scores if code == self.positive else scores for code in range(2))

    def misfits(self, outputs: Outputs, rows: Predictions) -> Floats:
        """How badly each row's truth fits what the model said."""
        if not rows.traits.has_classes:
            return np.asarray(np.abs(rows.quantities - np.asarray(outputs.values)))
        found = np.empty(len(rows))
        for code, own in enumerate(self.misfits_by_class(outputs)):
            np.copyto(found, own, where=rows.codes == code)
        return found


def promise_of(review: Review, model: str) -> Promise | None:
    data = review.data
    level = review.settings.repairs.level
    if level is None or model not in conformal_models(data):
        return None
    kept = review.kept_for(model).conformal
    if kept is not None and kept.level != level:
        kept = None
    tuning = Tuning(
        scope=review.tuning_scope,
        model=review.base_of(model),
        seed=review.settings.bootstrap.seed,
        earlier=kept.rows if kept else None,
    )
    return Promise(
        model=review.model_named(model),
        level=level,
        positive=data.classes.index(review.positive) if data.traits.has_threshold else None,
        tuning=tuning,
        is_tuned_on_judged=review.is_tuned_on_judged,
        kept=kept,
    )


def _too_few(promise: Promise, rows: Predictions) -> Unavailable:
    needed = rows_needed(promise.level)
    reason = f"that takes at least {needed:,} rows to fit on"
    if promise.is_tuned_on_judged:
        reason += f", or about {math.ceil(needed * FOLDS / (FOLDS - 1)):,} with a fifth held out"
    return promise.refusal(f"{reason}, and there are {rows_worth(rows.sample):,}")


@question("Finding the conformal cutoff", shared=True)
def _whole_cutoff(ask: Asker, promise: Promise) -> KeptCutoff:
    rows = restricted(ask, promise.tuning.scope)
    outputs = promise.checked(as_fitted(ask, promise.model).outputs_in(rows), rows)
    cutoff = cutoff_of(promise.misfits(outputs, rows), rows.sample, promise.level)
    if math.isinf(cutoff):
        raise _too_few(promise, rows)
    return KeptCutoff(promise.level, cutoff, record_of(rows, promise.tuning.model))


def whole_cutoff(ask: Asker, promise: Promise) -> KeptCutoff:
    """The one cutoff from all the tuning rows, which is what new rows get."""
    return promise.kept or ask(_whole_cutoff(promise))


def _fold_cutoffs(ask: Asker, promise: Promise, folds: Folds) -> Floats:
    """Each fold's cutoff from the other folds, and last that of rows which are in none."""
    if reason := why_not_cross_fitted(folds, is_judged=True):
        raise promise.refusal(reason)
    cutoffs = np.full(FOLDS + 1, whole_cutoff(ask, promise).cutoff)
    scope = promise.tuning.scope if promise.kept is None else Scope(folds.rows)
    misfits = promise.misfits(outputs_of(ask, ModelOnRows(scope, promise.model)), folds.rows)
    sample = replace(folds.rows.sample.ungrouped(), rows=None)
    for fold in folds.used:
        others = folds.others(fold)
        cutoffs[fold] = cutoff_of(misfits[others], sample.take(others), promise.level)
    if np.isinf(cutoffs).any():
        raise _too_few(promise, folds.rows)
    return cutoffs


class Coverage(Struct, frozen=True, eq=False):
    is_covered: Bools
    sizes: Floats
    """How many classes are in each row's set, or how wide its interval is."""
    is_cross_fitted: bool


@question("Checking the conformal coverage")
def coverage_of(ask: Asker, promise: Promise, scope: Scope) -> Coverage:
    rows = restricted(ask, scope)
    cutoffs: Floats | float = whole_cutoff(ask, promise).cutoff
    folds = ask(folds_of(promise.tuning)) if promise.is_tuned_on_judged else None
    codes = None if folds is None else folds.of(rows)
    if folds is not None and codes is not None:
        cutoffs = _fold_cutoffs(ask, promise, folds)[codes]
    outputs = promise.checked(outputs_of(ask, ModelOnRows(scope, promise.model)), rows)
    sizes = np.zeros(len(rows))
    if rows.traits.has_classes:
        for misfits in promise.misfits_by_class(outputs):
            sizes += misfits <= cutoffs
    else:
        sizes += 2 * cutoffs
    return Coverage(
        is_covered=promise.misfits(outputs, rows) <= cutoffs,
        sizes=sizes,
        is_cross_fitted=codes is not None,
    )
