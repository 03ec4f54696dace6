"""Jeffreys' test of whether a probability is too low for what happened."""

from modelacc_gui.metrics.arrays import Bools, Floats, mean
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate, critical_value, undefined
from modelacc_gui.metrics.uncertainty.influence import (
    ROUNDING_VARIANCE,
    influence_on_mean,
    standard_error_of,
)

TOTAL_P = Metric(
    key="total_p",
    label="Jeffreys' p",
    meaning="Near 0 if more positives happened than the probabilities allow for.",
    needs_scores=True,
    is_eponym=True,
)


def jeffreys_p(positives: float, rows: float, probability: float) -> float:
    """The Beta(D + ½, N − D + ½) distribution function at the probability, for D of N rows."""
    from scipy.special import betainc

    negatives = max(0.0, rows - positives)
    return float(betainc(positives + 0.5, negatives + 0.5, min(1.0, max(0.0, probability))))


def jeffreys_test(is_positive: Bools, probabilities: Floats, sample: Sample) -> Estimate:
    """Weighted or grouped rows count as so many independent ones as would miss by as much.

    Blocks of time are not counted. The claim is about these dates, and a model that fails in some
    of them must not pass for that very reason.
    """
    sample = sample.ungrouped() if sample.is_in_blocks else sample.groupings[0]
    expected = mean(probabilities, sample.weights)
    rows = sample.effective_cases
    if sample.groups is not None and sample.units < 2:
        return undefined("its rows are all of one group")
    if not sample.is_independent:
        spread = standard_error_of(influence_on_mean(is_positive - probabilities, sample), sample)
        if spread.error**2 > ROUNDING_VARIANCE:
            rows = min(rows, expected * (1 - expected) / spread.error**2)
        if sample.groups is not None:
            rows *= (Z95 / critical_value(spread.dof)) ** 2
    return Estimate(jeffreys_p(mean(is_positive, sample.weights) * rows, rows, expected))
