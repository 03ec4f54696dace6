"""The figures of an outcome that takes time, with intervals that allow for the censoring."""

import numpy as np

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Floats, Ints, mean
from modelacc_gui.metrics.binary.auc_interval import auc_estimate
from modelacc_gui.metrics.binary.weighted_rates import weighted_scores
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.survival.auc_over_time import auc_with_influence
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.concordance import OF_CONCORDANCE, Pairs, count_pairs
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate, undefined
from modelacc_gui.metrics.uncertainty.influence import influence_on_mean, standard_error_of
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import at_any_horizon, restricted
from modelacc_gui.review.scores.one_class import binary_columns, outcomes
from modelacc_gui.review.state.review import ModelOnRows, Scope
from modelacc_gui.tasks.binary_figures import (
    areas,
    is_probability,
    probability_scores,
    score_influence,
)
from modelacc_gui.tasks.field_figures import gini_of
from modelacc_gui.tasks.task import DecisionRule, with_standard_error

CONCORDANCES = keys_of(OF_CONCORDANCE)
_NO_PAIR = "no event is outlasted by another row"


def censoring_of(rows: Predictions) -> Censoring:
    assert rows.sample.censoring is not None
    return rows.sample.censoring


def risk_in(sample: Sample) -> Estimate:
    """The observed risk by the horizon."""
    assert sample.censoring is not None
    if not sample.total:
        return undefined("no row is followed to the horizon")
    return Proportion.of_weighted(sample.censoring.has_event, sample).estimate()


@question("Estimating the risk", quick=True)
def observed_risk(ask: Asker, scope: Scope) -> Estimate:
    return risk_in(restricted(ask, scope).sample)


def without_horizon(judged: ModelOnRows) -> ModelOnRows:
    return judged.within(replace(judged.scope, horizon=None))


def scores_at_any_horizon(ask: Asker, judged: ModelOnRows) -> Floats:
    return np.asarray(judged.model.outputs_in(at_any_horizon(ask, judged.scope)).values)


@question("Pairing the events")
def _pairs(ask: Asker, judged: ModelOnRows) -> Pairs:
    follow_up = censoring_of(at_any_horizon(ask, judged.scope)).follow_up
    return count_pairs(follow_up, scores_at_any_horizon(ask, judged))


def pairs_of(ask: Asker, judged: ModelOnRows) -> Pairs:
    return ask(_pairs(without_horizon(judged)))


@question("Measuring the concordance", quick=True)
def own_values(ask: Asker, judged: ModelOnRows) -> Scores:
    """The figures that a yes or no does not have, or defines in another way."""
    rows = restricted(ask, judged.scope)
    pairs = pairs_of(ask, judged)
    scores = {
        "harrell_c": estimate(pairs.harrell(), _NO_PAIR),
        "uno_c": estimate(pairs.uno(censoring_of(rows)), f"by the horizon, {_NO_PAIR}"),
    }
    if not is_probability(ask, judged):
        return scores
    has_event, risks = ask(binary_columns(judged))
    expected = mean(risks, rows.sample.before_censoring.weights)
    observed = mean(has_event, rows.sample.weights)
    ratio = Estimate(observed / expected) if expected else undefined("every score is 0")
    return scores | {"observed_expected": ratio}


def auc_under(censoring: Censoring, plain: Sample, levels: Ints) -> tuple[Estimate, Floats]:
    """The AUC, which must have a value, and each row's influence on it."""
    auc, influence = auc_with_influence(censoring, levels)
    influence = censoring.carried(influence)
    events, censored = _ended(censoring, plain)
    spread = standard_error_of(influence, plain)
    return auc_estimate(auc, spread, events, plain.cases - events - censored), influence


@question("Measuring each row's influence")
def _auc(ask: Asker, judged: ModelOnRows) -> tuple[Estimate, Floats | None]:
    auc = ask(areas(judged))["roc_auc"]
    if auc.value is None:
        return auc, None
    rows = restricted(ask, judged.scope)
    levels = pairs_of(ask, judged).levels
    found, influence = auc_under(censoring_of(rows), rows.sample.before_censoring, levels)
    return replace(found, value=auc.value), influence


@question("Measuring each row's influence")
def own_influence(ask: Asker, judged: ModelOnRows, metric: str) -> Floats | None:
    """That of each row, censored or not, on the AUC or on one of `own_values`."""
    if metric == "roc_auc":
        return ask(_auc(judged))[1]
    figure = ask(own_values(judged)).get(metric)
    if figure is None or figure.value is None:
        return None
    rows = restricted(ask, judged.scope)
    if metric == "harrell_c":
        return pairs_of(ask, judged).influence_on_harrell()
    if metric == "uno_c":
        return pairs_of(ask, judged).influence_on_uno(censoring_of(rows))
    has_event, risks = ask(binary_columns(judged))
    plain = rows.sample.before_censoring
    on_observed = censoring_of(rows).carried(influence_on_mean(has_event, rows.sample))
    on_expected = influence_on_mean(risks, plain)
    return (on_observed - figure.value * on_expected) / mean(risks, plain.weights)


def _ended(censoring: Censoring, sample: Sample) -> tuple[float, float]:
    cases = Sample(sample.size, counts=sample.counts)
    return cases.total_of(censoring.has_event), cases.total_of(censoring.is_censored)


@question("Counting the events", quick=True)
def ended_by_horizon(ask: Asker, scope: Scope) -> tuple[float, float]:
    """How many cases have had the event, and how many are censored, whatever their importance."""
    rows = restricted(ask, scope)
    return _ended(censoring_of(rows), rows.sample)


@question("Allowing for censoring in the intervals")
def score_intervals(ask: Asker, judged: ModelOnRows) -> Scores:
    """The figures that need no threshold and have a closed form."""
    sample = restricted(ask, judged.scope).sample
    losses = ask(probability_scores(judged))
    scores = {key: losses[key] for key in ("brier", "log_loss")}
    for key in scores:
        scores = with_standard_error(scores, key, score_influence(ask, judged, key), sample)
    scores["roc_auc"] = ask(_auc(judged))[0]
    scores["gini"] = gini_of(scores["roc_auc"])
    for key, figure in ask(own_values(judged)).items():
        influence = ask(own_influence(judged, key))
        if figure.value is None or influence is None:
            continue
        spread = standard_error_of(influence, sample.before_censoring)
        if key in CONCORDANCES:
            interval = spread.around_share(figure.value)
            scores[key] = Estimate(figure.value, interval, method=f"logit {spread.method}")
        else:
            scores[key] = spread.around_ratio(figure.value)
    return scores


@question("Allowing for censoring in the intervals", quick=True)
def operating_intervals(ask: Asker, rule: DecisionRule) -> Scores:
    sample = restricted(ask, rule.judged.scope).sample
    return weighted_scores(outcomes(ask, rule.judged, rule.threshold), sample, rule.beta)
