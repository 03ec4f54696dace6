"""Fitting a model's recalibration, and giving each row the scores of a fit that never saw it."""

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Outputs, Predictions
from modelacc_gui.errors import Remedy, Unavailable
from modelacc_gui.metrics.multiclass.class_rates import probability_fault
from modelacc_gui.metrics.repairs.fits import Fit
from modelacc_gui.metrics.repairs.likelihood import Logistic, Temperature
from modelacc_gui.metrics.repairs.monotone import Isotonic
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.cross_fitting import (
    NO_FOLD,
    Folds,
    Tuning,
    folds_of,
    record_of,
    why_not_cross_fitted,
)
from modelacc_gui.review.state.fitted import KeptFit
from modelacc_gui.review.state.models import Derived, Model
from modelacc_gui.review.state.repair_steps import ToFit, score_for
from modelacc_gui.review.state.review import Scope
from modelacc_gui.review.state.settings import RepairSettings

_STOP = Remedy("", "Stop Recalibrating", RepairSettings.method.to(None))


class _Asked(Struct, frozen=True):
    base: Model
    step: ToFit
    tuning: Tuning

    @classmethod
    def of(cls, model: Model) -> "_Asked":
        source = model.source
        assert isinstance(source, Derived)
        (step,) = source.steps
        assert isinstance(step, ToFit)
        assert isinstance(source.fitted_on, Scope)
        earlier = step.kept.rows if step.kept else None
        tuning = Tuning(source.fitted_on, source.base.name, step.seed, earlier)
        return cls(base=source.base, step=step, tuning=tuning)

    def refusal(self, reason: str) -> Unavailable:
        return Unavailable(
            f"'{self.base.name}' cannot have a {self.step.method} recalibration: {reason}.", _STOP
        )


def _fitter(
    asked: _Asked, rows: Predictions, folds: Folds | None
) -> Logistic | Isotonic | Temperature:
    outputs = asked.base.outputs_in(rows)
    weights = rows.sample.weights
    if asked.step.positive is None:
        if fault := probability_fault(outputs.score_columns):
            raise Unavailable(fault)
        return Temperature(outputs.score_columns, rows.codes, weights)
    scores = score_for(outputs, asked.step.positive)
    is_positive = rows.codes == asked.step.positive
    if asked.step.method == "isotonic":
        return Isotonic(scores, is_positive, weights, None if folds is None else folds.codes)
    are_probabilities = asked.base.outputs_in(asked.tuning.scope.data).are_probabilities
    if asked.step.method == "logistic":
        return Logistic(scores, is_positive, weights, are_probabilities)
    if not are_probabilities:
        raise Unavailable("its scores are not probabilities")
    return Temperature([1 - scores, scores], is_positive.astype(np.int8), weights)


class _Fits(Struct, frozen=True, eq=False):
    whole: KeptFit
    by_fold: dict[int, Fit]
    """Each is fitted on the other folds."""


@question("Fitting the recalibration", shared=True)
def _fits(ask: Asker, asked: _Asked, with_folds: bool) -> _Fits:
    rows = asked.tuning.rows(ask)
    assert rows is not None
    folds = ask(folds_of(asked.tuning)) if with_folds else None
    if folds and (reason := why_not_cross_fitted(folds, asked.step.is_tuned_on_judged)):
        raise asked.refusal(reason)
    if not 0 < rows.sample.total_of(rows.codes == rows.codes[0]) < rows.sample.total:
        raise asked.refusal("the rows to fit it on are all of one class")
    try:
        fitter = _fitter(asked, rows, folds)
        whole = asked.step.kept or KeptFit(fitter.whole(), record_of(rows, asked.base.name))
    except Unavailable as reason:
        raise asked.refusal(reason.cause) from None
    by_fold: dict[int, Fit] = {}
    for fold in folds.used if folds else ():
        assert folds is not None
        ask.progress(fold / len(folds.used))
        if isinstance(fitter, Isotonic):
            by_fold[fold] = fitter.without(fold)
        else:
            by_fold[fold] = fitter.part(folds.others(fold))
    return _Fits(whole, by_fold)


def whole_fit(ask: Asker, model: Model) -> KeptFit:
    """The one fit on all the tuning rows, which is what new rows get."""
    asked = _Asked.of(model)
    return asked.step.kept or ask(_fits(asked, asked.step.is_tuned_on_judged)).whole


def as_fitted(ask: Asker, model: Model) -> Model:
    """The model as it is for new rows, with no step left to fit."""
    if not model.needs_fitting:
        return model
    asked = _Asked.of(model)
    step = asked.step.fitted(whole_fit(ask, model).fit)
    return replace(model, source=Derived(asked.base, (step,)))


def is_cross_fitted(ask: Asker, model: Model) -> bool:
    """Whether some judged rows were fitted on, and so get the scores of their fold."""
    asked = _Asked.of(model)
    return asked.step.is_tuned_on_judged and asked.tuning.rows(ask) is not None


def recalibrated_outputs(ask: Asker, scope: Scope, model: Model) -> Outputs:
    asked = _Asked.of(model)
    rows = restricted(ask, scope)
    # Goals are solved on the scores that new rows will get, unless those rows are also judged.
    is_for_tuning = scope == asked.tuning.scope and not asked.step.is_tuned_on_judged
    folds = None if is_for_tuning else ask(folds_of(asked.tuning))
    codes = None if folds is None else folds.of(rows)
    if codes is None:
        return as_fitted(ask, model).outputs_in(rows)
    fits = ask(_fits(asked, True))
    given = asked.base.outputs_in(rows)
    columns: dict[int, np.ndarray] = {}
    for fold, fit in (fits.by_fold | {NO_FOLD: whole_fit(ask, model).fit}).items():
        places = np.flatnonzero(codes == fold)
        own = asked.step.fitted(fit).applied(given.take(places))
        for code, scores in enumerate(own.class_scores):
            if scores is not None:
                columns.setdefault(code, np.empty(len(rows)))[places] = scores
    by_class = tuple(map(columns.get, range(len(rows.classes))))
    return replace(given, values=None, class_scores=by_class)
