"""Whether scores can be read as probabilities."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, chunks, dot, ratio
from modelacc_gui.metrics.binary.curves import Curve
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, SortedScores
from modelacc_gui.metrics.calibration.isotonic import Blocks, isotonic
from modelacc_gui.metrics.metric import (
    FROM_ZERO,
    LOWER_IS_BETTER,
    Metric,
    keys_of,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import (
    Estimate,
    Scores,
    outer_percentiles,
    undefined,
    widening,
)
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.records import replace

NOT_PROBABILITIES = "the scores are not probabilities: they lie outside 0 to 1"
ECE_BINS = 10
SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)
"""Log loss clips here, as scikit-learn does; a certain miss would otherwise be infinite."""
OF_PROBABILITIES = (
    Metric(
        key="brier",
        is_eponym=True,
        label="Brier score",
        meaning="The mean squared gap between probability and outcome.",
        direction=LOWER_IS_BETTER,
        formula="Σ (p − y)² / ({tp} + {fp} + {fn} + {tn})",
        needs_scores=True,
    ),
    Metric(
        key="log_loss",
        label="Log loss",
        meaning="The mean of −ln of the probability given to the true class.",
        direction=LOWER_IS_BETTER,
        formula="−Σ ln p(truth) / ({tp} + {fp} + {fn} + {tn})",
        needs_scores=True,
        span=FROM_ZERO,
    ),
    Metric(
        key="ece",
        label="ECE",
        meaning="Expected calibration error: the mean gap between score and outcome in ten bins.",
        direction=LOWER_IS_BETTER,
        formula="Σ over bins |Σ (p − y)| / ({tp} + {fp} + {fn} + {tn})",
        needs_scores=True,
    ),
)
PROBABILITY_METRICS = keys_of(OF_PROBABILITIES)


def sigmoid(logits: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-logits)))


def logit(probabilities: Floats) -> Floats:
    inner = np.clip(probabilities, SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return np.asarray(np.log(inner / (1 - inner)))


def surprise(probability_of_truth: Floats) -> Floats:
    return -np.log(np.clip(probability_of_truth, SMALLEST_PROBABILITY, 1))


def equal_width_edges(count: int) -> Floats:
    return np.arange(1, count) / count


def equal_count_edges(ranking: RankedScores, count: int) -> Floats:
    """Inner edges at the quantiles of all scores. Ties stay together, so bins can merge."""
    total = ranking.positives.total + ranking.negatives.total
    wanted_above = total * (1 - equal_width_edges(count))
    edges = np.full(count - 1, ranking.highest)
    for side in ranking.sides:
        low = np.zeros(count - 1, int)
        high = np.full(count - 1, len(side.values))
        while (searching := low < high).any():
            middle = np.minimum((low + high) // 2, len(side.values) - 1)
            score = side.values[middle]
            above = ranking.positives.above(score) + ranking.negatives.above(score)
            is_enough = above <= wanted_above + 1e-12 * total
            edges = np.where(is_enough, np.minimum(edges, score), edges)
            high = np.where(searching & is_enough, middle, high)
            low = np.where(searching & ~is_enough, middle + 1, low)
    return np.unique(edges)


class Reliability(Struct, frozen=True, eq=False):
    """The bins (low, high] that hold any weight."""

    low: Floats
    high: Floats
    weight: Floats
    positives: Floats
    mean_score: Floats

    @property
    def observed(self) -> Floats:
        return self.positives / self.weight

    @property
    def expected_error(self) -> float:
        return dot(self.weight, np.abs(self.observed - self.mean_score)) / float(self.weight.sum())

    def p_values(self, shares: Sequence[Proportion]) -> Floats:
        """The two-sided binomial test of each bin's positives against its mean score."""
        pairs = zip(shares, self.mean_score.tolist(), strict=True)
        return np.array([share.p_value(chance) for share, chance in pairs])

    def shares(self, sample: Sample) -> list[Proportion]:
        """Each bin's share of positives, for independent rows. Grouped ones need `shares_by`."""
        return [
            Proportion.of(hits, rows, sample)
            for hits, rows in zip(self.positives, self.weight, strict=True)
        ]


def _sum(side: SortedScores, part: slice, values: Floats) -> float:
    return float(values.sum()) if side.weights is None else dot(values, side.weights[part])


def reliability(ranking: RankedScores, inner_edges: Floats) -> Reliability:
    weights = []
    score_sum = np.zeros(len(inner_edges) + 1)
    for side in (ranking.positives, ranking.negatives):
        cuts = [0, *side.values.searchsorted(inner_edges, "right"), len(side.values)]
        weights.append(-np.diff(side.from_index(np.array(cuts))))
        score_sum += [_sum(side, part, side.values[part]) for part in map(slice, cuts, cuts[1:])]
    weight = weights[0] + weights[1]
    edges = np.concatenate([[0.0], inner_edges, [1.0]])
    held = weight > 0
    mean_score = ratio(score_sum, weight)[held]
    return Reliability(
        edges[:-1][held], edges[1:][held], weight[held], weights[0][held], mean_score
    )


def probability_figures(ranking: RankedScores) -> Scores:
    if not ranking.is_probability:
        return dict.fromkeys(PROBABILITY_METRICS, undefined(NOT_PROBABILITIES))
    squared = logged = 0.0
    for side in ranking.sides:
        for part in chunks(len(side.values)):
            scores = side.values[part]
            right, wrong = (scores, 1 - scores)[:: 1 if side is ranking.positives else -1]
            squared += _sum(side, part, wrong * wrong)
            logged += _sum(side, part, surprise(right))
    total = ranking.positives.total + ranking.negatives.total
    return {
        "brier": Estimate(squared / total),
        "log_loss": Estimate(logged / total),
        "ece": Estimate(reliability(ranking, equal_width_edges(ECE_BINS)).expected_error),
    }


def with_ece_interval(ece: Estimate, gap_draws: Floats | None, sample: Sample) -> Estimate:
    """Noise only ever adds to ECE, so percentiles of it never reach a true 0.

    `gap_draws` holds each bin's share of the gap in each round. The lower limit takes off as much
    as the bins' own noise could have added.
    """
    if ece.value is None or gap_draws is None or len(gap_draws) < 2 or sample.units < 2:
        return ece
    noise = np.abs(gap_draws - gap_draws.mean(axis=0)).sum(axis=1)
    _, below = outer_percentiles(noise)
    _, highest = outer_percentiles(np.abs(gap_draws).sum(axis=1))
    above = max(0.0, highest - ece.value)
    if not below:
        return replace(ece, method="bootstrap")
    factor = widening(sample)
    interval = (max(0.0, ece.value - factor * below), min(1.0, ece.value + factor * above))
    return replace(ece, interval=interval, method="bootstrap, less the bins' noise")


def certain_misses(ranking: RankedScores) -> float:
    """Rows whose true class was given probability 0."""
    at_zero = ranking.positives.total - ranking.positives.above(0.0)
    return float(at_zero + ranking.negatives.at_or_above(1.0))


class Recalibration(Struct, frozen=True, eq=False):
    """The isotonic fit, and the Brier score's split by it (Dimitriadis, Gneiting, Jordan 2021)."""

    curve: Curve
    miscalibration: float
    discrimination: float
    uncertainty: float


def rising_levels(ranking: RankedScores) -> tuple[Floats, Blocks]:
    """The isotonic fit of the outcomes, and the lowest score in each of its blocks."""
    # Negatives just above a step always pool with it, so the steps are enough to fit on.
    positives = np.append(ranking.gained, 0.0)[::-1]
    weight = positives + np.diff(ranking.fp, prepend=0.0, append=ranking.negatives.total)[::-1]
    starts = np.append(ranking.steps, ranking.lowest)[::-1][weight > 0]
    fit = isotonic(positives[weight > 0], weight[weight > 0])
    return starts[fit.starts], fit


def recalibrate(ranking: RankedScores, brier: float) -> Recalibration:
    starts, fit = rising_levels(ranking)
    fitted = fit.levels
    total = float(fit.weights.sum())
    best_brier = dot(fit.weights, fitted * (1 - fitted)) / total
    prevalence = ranking.positives.total / total
    uncertainty = prevalence * (1 - prevalence)
    edges = np.append(starts, ranking.highest)
    curve = Curve(np.repeat(edges, 2)[1:-1], np.repeat(fitted, 2))
    return Recalibration(curve, brier - best_brier, uncertainty - best_brier, uncertainty)
