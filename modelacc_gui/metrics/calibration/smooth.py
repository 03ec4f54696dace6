"""A smooth calibration curve: a logistic fit on a restricted cubic spline of the score's logit.

It is fitted on narrow bins of the sorted scores, so its cost hardly grows with the rows.
"""

from itertools import combinations_with_replacement

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.metrics.calibration.probabilities import Reliability, logit, reliability, sigmoid
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import edges_below
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, Z95, critical_value
from modelacc_gui.metrics.uncertainty.influence import standard_error_of

_BINS = 400
_POINTS = 60
_NEAREST_TO_CERTAIN = 1e-6
_KNOTS = (0.05, 0.35, 0.65, 0.95)
_KNOTS_FOR_FEW = (0.1, 0.5, 0.9)
"""As quantiles, with both classes weighing the same, so that a rare one's scores get knots too."""
ENOUGH_EVENTS = 100
"""Of the rarer class. With fewer, a model's calibration can be judged only roughly."""
_FEWEST_EVENTS = 10
_FEWEST_BINS = 8
_SHOWN = (0.005, 0.995)
_MOST_STEPS = 50
_LAST_STEP = 1e-8
_LONGEST_STEP = 2.0
"""In the logit of a usual row."""


def _logits(scores: Floats) -> Floats:
    return logit(np.clip(scores, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))


def _basis(x: Floats, knots: Floats) -> Floats:
    """Rows by terms: cubic between the knots, and straight beyond them."""
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, (bends[:, :-1] - bends[:, -1:]) / np.ptp(knots)])


class SmoothCalibration(Struct, frozen=True, eq=False):
    bins: Reliability
    knots: Floats
    terms: Floats
    inverse_information: Floats
    risks: Floats
    """Where the curve is given."""

    @property
    def observed(self) -> Floats:
        return sigmoid(_basis(_logits(self.risks), self.knots) @ self.terms)

    def band(self, is_positive: Bools, scores: Floats, sample: Sample) -> tuple[Floats, Floats]:
        """The 95% interval at each risk, by the sandwich, which allows for weights and groups."""
        design = _basis(_logits(self.bins.mean_score), self.knots)
        fitted = sigmoid(design @ self.terms)
        if sample.is_independent:
            negatives = self.bins.weight - self.bins.positives
            squares = self.bins.positives * (1 - fitted) ** 2 + negatives * fitted**2
            spread = (design.T * squares) @ design
        else:
            places = edges_below(scores, self.bins.high[:-1])
            spread = _covariance(design.T[:, places] * (is_positive - fitted[places]), sample)
        at = _basis(_logits(self.risks), self.knots)
        pulls = at @ self.inverse_information
        errors = np.sqrt(np.maximum(0, ((pulls @ spread) * pulls).sum(axis=1)))
        reach = critical_value(sample.dof) * errors
        return sigmoid(at @ self.terms - reach), sigmoid(at @ self.terms + reach)

    def is_surely_off(self, low: Floats, high: Floats) -> Bools:
        """Where the risk lies outside the band even once that holds for the whole curve.

        A sound model leaves the band of single risks somewhere in one file of six. The wider one
        is Scheffe's.
        """
        from scipy.special import chdtri

        widening = np.sqrt(chdtri(len(self.terms), ALPHA)) / Z95
        reach = widening * (_logits(high) - _logits(low)) / 2
        return np.asarray(np.abs(_logits(self.observed) - _logits(self.risks)) > reach)


def _covariance(influences: Floats, sample: Sample) -> Floats:
    """Of several figures, from the variances of their sums in pairs."""
    of_sums = np.empty((len(influences), len(influences)))
    for a, b in combinations_with_replacement(range(len(influences)), 2):
        error = standard_error_of(influences[a] + influences[b], sample).error
        of_sums[a, b] = of_sums[b, a] = error**2
    own = of_sums.diagonal() / 4
    return np.asarray((of_sums - own - own[:, None]) / 2)


def _newton(design: Floats, bins: Reliability) -> tuple[Floats, Floats]:
    """The terms, and the inverse of their information."""
    terms = np.zeros(design.shape[1])
    terms[0] = logit(np.array(bins.positives.sum() / bins.weight.sum()))
    for _ in range(_MOST_STEPS):
        fitted = sigmoid(design @ terms)
        information = (design.T * (bins.weight * fitted * (1 - fitted))) @ design
        if np.linalg.matrix_rank(information) < len(terms):
            break
        inverse = np.linalg.inv(information)
        step = inverse @ design.T @ (bins.positives - bins.weight * fitted)
        reach = float(np.sqrt(np.average((design @ step) ** 2, weights=bins.weight)))
        terms += step / max(1, reach / _LONGEST_STEP)
        if reach < _LAST_STEP:
            return terms, np.asarray(inverse, np.float64)
    raise Unavailable("No smooth curve fits, because some range of scores holds only one class.")


def smooth_calibration(ranked: RankedScores, events: float) -> SmoothCalibration:
    """`events` is the number of cases of the rarer class."""
    if events < _FEWEST_EVENTS or not ranked.has_both_classes:
        raise Unavailable(f"A smooth curve needs {_FEWEST_EVENTS} rows of each class.")
    low, high = _logits(np.array([ranked.lowest, ranked.highest]))
    bins = reliability(ranked, sigmoid(np.linspace(low, high, _BINS + 1)[1:-1]))
    x = _logits(bins.mean_score)
    negatives = bins.weight - bins.positives
    shares = (bins.positives / bins.positives.sum() + negatives / negatives.sum()) / 2
    reached = np.cumsum(shares) - shares / 2
    knots = np.unique(np.interp(_KNOTS if events >= ENOUGH_EVENTS else _KNOTS_FOR_FEW, reached, x))
    if len(x) < _FEWEST_BINS or len(knots) < 2:
        raise Unavailable("The scores take too few values for a smooth curve.")
    terms, inverse = _newton(_basis(x, knots), bins)
    first, last = sigmoid(np.interp(_SHOWN, reached, x))
    return SmoothCalibration(
        bins=bins,
        knots=knots,
        terms=terms,
        inverse_information=inverse,
        risks=np.linspace(first, last, _POINTS),
    )
