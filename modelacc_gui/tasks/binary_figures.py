"""The figures of one class against the rest, with the intervals that its rows allow."""

import math
from functools import lru_cache

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, dot, ratio
from modelacc_gui.metrics.binary.auc_interval import auc_estimate, grouped_auc, influence_on_auc
from modelacc_gui.metrics.binary.confusion import (
    AT_A_THRESHOLD,
    Confusion,
    composite_rates,
    grouped_scores,
    rates,
)
from modelacc_gui.metrics.binary.ranked_scores import AREAS, rank_scores
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.metrics.calibration.probabilities import surprise
from modelacc_gui.metrics.catalogue import with_draws
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, undefined, widest
from modelacc_gui.metrics.uncertainty.influence import StandardError, influence_on_mean
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import (
    binary_columns,
    labels_only,
    outcomes,
    rank_cells,
    ranked_scores,
)
from modelacc_gui.review.state.review import ModelOnRows, Resampling
from modelacc_gui.tasks.task import DecisionRule, with_standard_error

OPERATING = keys_of(AT_A_THRESHOLD)
RANKING_METRICS = keys_of(AREAS)
_HEAVY_WEIGHTS = "a few heavy weights carry much of the figure"
_LEAST_EVEN_WEIGHTS = 0.5
"""Weights are heavy when their effective number is below this share of the rows."""


def _has_heavy_weights(sample: Sample) -> bool:
    if sample.importance is None:
        return False
    effective = ratio(sample.total**2, dot(np.asarray(sample.weights), sample.importance))
    return bool(effective < _LEAST_EVEN_WEIGHTS * sample.cases)


@question("Measuring the ranking", quick=True)
def areas(ask: Asker, judged: ModelOnRows) -> Scores:
    if not judged.has_scores:
        return dict.fromkeys(RANKING_METRICS, undefined(labels_only(judged.name)))
    ranked = ask(ranked_scores(judged))
    sample = restricted(ask, judged.scope).sample
    auc = ranked.roc_auc()
    if auc.value is not None and sample.is_independent:
        spread = StandardError(math.sqrt(ranked.delong_variance(auc.value)), math.inf, "DeLong")
        auc = auc_estimate(auc.value, spread, ranked.positives.total, ranked.negatives.total)
    precision = ranked.average_precision()
    if _has_heavy_weights(sample):
        precision = replace(precision, caveat=_HEAVY_WEIGHTS)
    return {"roc_auc": auc, "average_precision": precision}


@question("Measuring calibration", quick=True)
def probability_scores(ask: Asker, judged: ModelOnRows) -> Scores:
    if not judged.has_scores:
        return dict.fromkeys(probabilities.PROBABILITY_METRICS, undefined(labels_only(judged.name)))
    if not is_probability(ask, judged):
        return dict.fromkeys(
            probabilities.PROBABILITY_METRICS, undefined(why_no_probability(judged))
        )
    return probabilities.probability_figures(ask(ranked_scores(judged)))


def is_probability(ask: Asker, judged: ModelOnRows) -> bool:
    """Judged on all rows: a few margins that happen to lie in 0 to 1 are still margins."""
    if not judged.has_scores or judged.scope.lacks_horizon:
        return False
    return ask(_lies_in_0_to_1(judged.on_every_row()))


@question("Sorting scores")
def _lies_in_0_to_1(ask: Asker, judged: ModelOnRows) -> bool:
    """Kept apart from the sorted scores, which a large file cannot always keep."""
    return ask(ranked_scores(judged)).is_probability


def why_no_probability(judged: ModelOnRows) -> str:
    if judged.scope.lacks_horizon:
        return "no horizon is chosen, and a risk means nothing without its horizon"
    if not judged.has_scores:
        return "the model gives labels, and no scores"
    return probabilities.NOT_PROBABILITIES


@question("Bootstrapping the operating point")
def _weighted_cell_draws(ask: Asker, rule: DecisionRule, resampling: Resampling) -> Floats:
    codes = outcomes(ask, rule.judged, rule.threshold)
    rows = restricted(ask, rule.judged.scope)
    return bootstrap.resample_cells(
        codes, 4, rows.sample, resampling.rounds, resampling.seed, ask.progress
    )


def placements(ask: Asker, judged: ModelOnRows) -> Floats:
    """The share of the other class against which each row is ranked correctly."""
    return np.asarray(ask(ranked_scores(judged)).placements()[ask(rank_cells(judged))])


def score_influence(ask: Asker, judged: ModelOnRows, metric: str) -> Floats | None:
    """Each row's influence on a figure that needs no threshold."""
    sample = restricted(ask, judged.scope).sample
    is_positive, scores = ask(binary_columns(judged))
    auc = ask(areas(judged))["roc_auc"].value
    if metric == "roc_auc" and auc is not None:
        return influence_on_auc(placements(ask, judged), is_positive, auc, sample)
    if metric == "brier" and is_probability(ask, judged):
        return influence_on_mean((scores - is_positive) ** 2, sample)
    if metric == "log_loss" and is_probability(ask, judged):
        return influence_on_mean(surprise(np.where(is_positive, scores, 1 - scores)), sample)
    return None


@question("Summing by group", quick=True)
def _grouped_score_figures(ask: Asker, judged: ModelOnRows) -> Scores:
    sample = restricted(ask, judged.scope).sample
    scores = ask(areas(judged)) | ask(probability_scores(judged))
    auc = scores["roc_auc"].value
    influence = score_influence(ask, judged, "roc_auc")
    if auc is not None and influence is not None:
        scores["roc_auc"] = grouped_auc(auc, influence, ask(binary_columns(judged))[0], sample)
    for key in ("brier", "log_loss"):
        scores = with_standard_error(scores, key, score_influence(ask, judged, key), sample)
    return scores


def score_figures(ask: Asker, judged: ModelOnRows, draws: Draws) -> Scores:
    """The figures that need no threshold."""
    sample = restricted(ask, judged.scope).sample
    scores = ask(areas(judged)) | ask(probability_scores(judged))
    if sample.is_grouped:
        scores = scores | (ask.if_ready(_grouped_score_figures(judged)) or {})
    scores["ece"] = probabilities.with_ece_interval(scores["ece"], draws.get("ece_gaps"), sample)
    return with_draws(scores, draws, sample)


def confusion_scores(
    confusion: Confusion, sample: Sample, beta: float, resampling: Resampling
) -> Scores:
    """A table of independent rows can be resampled without them."""
    scores = confusion.scores(sample, beta)
    if not resampling.rounds or not sample.is_independent:
        return scores
    cells = bootstrap.resample_totals(confusion.cells, resampling.rounds, resampling.seed)
    return with_draws(scores, composite_rates(cells, beta), sample)


def scores_by_group(codes: Ints, sample: Sample, beta: float) -> Scores:
    """The figures of a two-by-two table, from the outcome of each row."""
    return widest([grouped_scores(way.cells_by_group(codes, 4), beta) for way in sample.groupings])


@question("Summing by group", quick=True)
def _grouped_operating_scores(ask: Asker, rule: DecisionRule) -> Scores:
    sample = restricted(ask, rule.judged.scope).sample
    return scores_by_group(outcomes(ask, rule.judged, rule.threshold), sample, rule.beta)


def operating_scores(ask: Asker, rule: DecisionRule, resampling: Resampling) -> Scores:
    """Values come at once. Intervals that need a pass over the rows may follow."""
    sample = restricted(ask, rule.judged.scope).sample
    confusion = ask(ranked_scores(rule.judged)).confusion_at(rule.threshold)
    scores = confusion_scores(confusion, sample, rule.beta, resampling)
    if sample.is_grouped:
        return ask.if_ready(_grouped_operating_scores(rule)) or scores
    if sample.is_counted or not resampling.rounds:
        return scores
    cells = ask.if_ready(_weighted_cell_draws(rule, resampling))
    return scores if cells is None else with_draws(scores, rates(cells, rule.beta), sample)


@lru_cache(maxsize=64)
def constant_scores(positives: float, negatives: float, beta: float) -> Scores:
    """The figures of scoring every row as the share of positives, with the commoner class."""
    totals = np.array([positives, negatives])
    ranked = rank_scores(np.array([True, False]), np.full(2, positives / totals.sum()), totals)
    confusion = ranked.confusion_at(0 if positives > negatives else math.inf)
    scores = confusion.scores(
        Sample(2, importance=totals), beta
    ) | probabilities.probability_figures(ranked)
    scores |= {"roc_auc": ranked.roc_auc(), "average_precision": ranked.average_precision()}
    return scores | dict.fromkeys(("gini", "ks"), Estimate(0.0))
