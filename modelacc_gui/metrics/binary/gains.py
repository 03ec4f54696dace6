"""What a threshold is worth: gains, lift, cost and net benefit."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.binary.curves import Curve, roc_curve
from modelacc_gui.metrics.binary.ranked_scores import RankedScores


def prevalence_of(ranking: RankedScores) -> float:
    return ranking.positives.total / (ranking.positives.total + ranking.negatives.total)


def gains_curve(ranking: RankedScores) -> Curve:
    """The share of positives found against the share of rows flagged."""
    roc = roc_curve(ranking)
    prevalence = prevalence_of(ranking)
    return Curve(prevalence * roc.y + (1 - prevalence) * roc.x, roc.y)


def lift_curve(gains: Curve) -> Curve:
    # Lift bends between the corners of the gains curve, so it needs points of its own.
    flagged = np.linspace(0.001, 1, 1000)
    return Curve(flagged, gains.limit(flagged, "right") / flagged)


def _rates(ranking: RankedScores, thresholds: Floats) -> tuple[Floats, Floats]:
    return (
        ranking.positives.at_or_above(thresholds) / ranking.positives.total,
        ranking.negatives.at_or_above(thresholds) / ranking.negatives.total,
    )


def net_benefit(ranking: RankedScores, thresholds: Floats) -> Floats:
    """Vickers and Elkin (2006): hits per row, less false alarms weighed by the threshold's odds."""
    recall, fpr = _rates(ranking, thresholds)
    prevalence = prevalence_of(ranking)
    return prevalence * recall - (1 - prevalence) * fpr * thresholds / (1 - thresholds)


def net_benefit_of_flagging_all(prevalence: float, thresholds: Floats) -> Floats:
    return prevalence - (1 - prevalence) * thresholds / (1 - thresholds)
