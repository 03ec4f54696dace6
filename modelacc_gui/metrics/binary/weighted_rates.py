"""Closed-form intervals for a two-by-two table whose rows have importance weights."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, dot, ratio, tally
from modelacc_gui.metrics.binary.confusion import (
    LIKELIHOOD_RATIOS,
    OUTCOMES,
    PROPORTIONS,
    Confusion,
    cells_of_rate,
    slopes,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.metrics.uncertainty.influence import (
    ROUNDING_VARIANCE,
    StandardError,
    standard_error_of,
)
from modelacc_gui.metrics.uncertainty.proportion import Proportion


class _Spreads:
    """The standard error of any figure of the table, from how it moves with each cell."""

    def __init__(self, codes: Ints, sample: Sample) -> None:
        self._sample = sample.before_censoring
        self._influences = [(codes == code).astype(np.float64) for code in range(len(OUTCOMES))]
        if sample.censoring is not None:
            self._influences = list(map(sample.censoring.carried, self._influences))
        self._products = self._sums_of_products() if self._sample.groups is None else None

    def _sums_of_products(self) -> Floats:
        plain = self._sample
        scaled = self._influences
        if plain.weights is not None:
            squares = plain.weights * (1 if plain.importance is None else plain.importance)
            scaled = [each * squares for each in scaled]
        return np.array([[dot(left, right) for right in self._influences] for left in scaled])

    def of(self, slope: Floats) -> StandardError:
        if self._products is None:
            parts = zip(slope, self._influences, strict=True)
            influence = np.asarray(sum(factor * each for factor, each in parts))
            return standard_error_of(influence, self._sample)
        cases = self._sample.cases
        variance = float(slope @ self._products @ slope) * cases / max(1.0, cases - 1)
        return StandardError(float(np.sqrt(max(0.0, variance))), self._sample.dof)


def weighted_scores(codes: Ints, sample: Sample, beta: float) -> Scores:
    """Each share has Wilson's interval, on as many trials as its standard error is worth."""
    assert sample.importance is not None and sample.weights is not None
    cells = tally(codes, len(OUTCOMES), sample.weights)
    squares = tally(codes, len(OUTCOMES), sample.weights * sample.importance)
    scores = Confusion(*cells.tolist()).scores(sample, beta)
    spreads = _Spreads(codes, sample)
    shares = {}
    for key, slope in slopes(cells, beta).items():
        value = scores[key].value
        if value is None or key in LIKELIHOOD_RATIOS:
            continue
        spread = spreads.of(slope)
        if key not in PROPORTIONS:
            scores[key] = spread.around(value, (-1 if key == "mcc" else 0, 1))
            continue
        hits, trials = cells_of_rate(key)
        effective = float(ratio(cells[trials].sum() ** 2, squares[trials].sum()))
        if 0 < value < 1 and spread.error**2 > ROUNDING_VARIANCE:
            effective = min(sample.cases, value * (1 - value) / spread.error**2)
        dof = np.inf if sample.groups is None else spread.dof
        shares[key] = Proportion(
            float(cells[hits].sum()), float(cells[trials].sum()), effective, dof
        )
        scores[key] = shares[key].estimate()
    for key, (top, bottom) in LIKELIHOOD_RATIOS.items():
        if scores[key].value is not None:
            scores[key] = shares[top].over(shares[bottom], "")
    return scores
