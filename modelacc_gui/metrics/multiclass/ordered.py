"""Agreement between labels that are numbers, where a near miss is better than a far one."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, mean, ratio
from modelacc_gui.metrics.metric import Metric
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate

QUADRATIC_KAPPA = Metric(
    key="quadratic_kappa",
    label="Quadratic kappa",
    meaning="Agreement beyond chance, where a miss counts by the square of its distance.",
    span=(-1, 1),
)


def quadratic_kappa(truth: Floats, said: Floats, weights: Floats | None) -> Estimate:
    """One minus the mean squared distance, over that of the same labels paired at random."""
    true_mean = mean(truth, weights)
    said_mean = mean(said, weights)
    spreads = mean(np.square(truth - true_mean) + np.square(said - said_mean), weights)
    by_chance = spreads + (true_mean - said_mean) ** 2
    distance = mean(np.square(truth - said), weights)
    return estimate(1 - ratio(distance, by_chance), "all the labels are the same")
