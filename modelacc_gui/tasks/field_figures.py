"""The figures that credit and medicine ask of a score: Gini, KS, and its logistic calibration."""

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.binary.ks import OF_SEPARATION, Separation, widest_gap
from modelacc_gui.metrics.calibration.logistic import (
    FIT_METRICS,
    LogisticCalibration,
    fit_calibration,
    fit_figures,
    influence_on_fit,
)
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores
from modelacc_gui.metrics.uncertainty.influence import StandardError, standard_error_of
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, ranked_for_curves, ranked_scores
from modelacc_gui.review.state.review import ModelOnRows
from modelacc_gui.tasks.binary_figures import (
    areas,
    is_probability,
    probability_scores,
    score_influence,
)
from modelacc_gui.tasks.task import with_standard_error

FIELD_METRICS = (*keys_of(OF_SEPARATION), *FIT_METRICS)


@question("Finding the widest gap", quick=True)
def separation(ask: Asker, judged: ModelOnRows) -> Separation:
    return widest_gap(ranked_for_curves(ask, judged))


@question("Fitting the calibration line", quick=True)
def _fit(ask: Asker, judged: ModelOnRows) -> LogisticCalibration:
    return fit_calibration(ask(ranked_scores(judged)))


def gini_of(auc: Estimate) -> Estimate:
    if auc.value is None:
        return auc
    return replace(
        auc,
        value=2 * auc.value - 1,
        interval=auc.interval and (2 * auc.interval[0] - 1, 2 * auc.interval[1] - 1),
    )


@question("Measuring separation and calibration", quick=True)
def _values(ask: Asker, judged: ModelOnRows) -> Scores:
    """The figures, with intervals if the rows are independent."""
    is_independent = restricted(ask, judged.scope).sample.is_independent
    ranked = ask(ranked_scores(judged))
    ks = ask(areas(judged))["roc_auc"]
    if ks.value is not None:
        widest = ask(separation(judged))
        ks = Estimate(widest.gap)
        if is_independent:
            sizes = (ranked.positives.total, ranked.negatives.total)
            ks = widest.estimate(widest.spread(ranked), *sizes)
    if not is_probability(ask, judged):
        return {"ks": ks} | dict.fromkeys(FIT_METRICS, ask(probability_scores(judged))["brier"])
    return {"ks": ks} | fit_figures(ranked, ask(_fit(judged)), is_independent)


def calibration_slope(ask: Asker, judged: ModelOnRows) -> float | None:
    return ask(_values(judged))["calibration_slope"].value


def field_influence(ask: Asker, judged: ModelOnRows, metric: str) -> Floats | None:
    if metric == "gini":
        on_auc = score_influence(ask, judged, "roc_auc")
        return None if on_auc is None else 2 * on_auc
    if ask(_values(judged))[metric].value is None:
        return None
    columns = ask(binary_columns(judged))
    if metric == "ks":
        return ask(separation(judged)).influence(ask(ranked_scores(judged)), *columns)
    return influence_on_fit(
        metric, ask(_fit(judged)), *columns, restricted(ask, judged.scope).sample
    )


@question("Summing by group")
def _with_influence(ask: Asker, judged: ModelOnRows) -> Scores:
    sample = restricted(ask, judged.scope).sample
    scores = ask(_values(judged))
    for key in scores:
        scores = with_standard_error(scores, key, field_influence(ask, judged, key), sample)
    influence = field_influence(ask, judged, "ks")
    if influence is not None and scores["ks"].interval is not None:
        scores["ks"] = _dependent_ks(ask, judged, standard_error_of(influence, sample))
    return scores


def _dependent_ks(ask: Asker, judged: ModelOnRows, spread: StandardError) -> Estimate:
    """Each class counts as fewer rows, by as much as groups or weights widen the interval."""
    ranked = ask(ranked_scores(judged))
    widest = ask(separation(judged))
    worth = (widest.spread(ranked).reach / spread.reach) ** 2
    return widest.estimate(spread, worth * ranked.positives.total, worth * ranked.negatives.total)


def field_figures(ask: Asker, judged: ModelOnRows, auc: Estimate) -> Scores:
    scores = ask(_values(judged))
    if not restricted(ask, judged.scope).sample.is_independent:
        scores = ask.if_ready(_with_influence(judged)) or scores
    return {"gini": gini_of(auc), **scores}
