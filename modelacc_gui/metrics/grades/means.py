"""The mean of one grade for each unit. A unit whose grade is NaN has none, and does not count."""

import re

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, mean, ratio
from modelacc_gui.metrics.metric import (
    FROM_ZERO,
    HIGHER_IS_BETTER,
    LOWER_IS_BETTER,
    UNBOUNDED,
    Metric,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, critical_value, estimate, wilson
from modelacc_gui.metrics.uncertainty.influence import (
    ROUNDING_VARIANCE,
    effective_size,
    standard_error_of,
)

MEAN = Metric(
    key="mean",
    label="Mean grade",
    meaning="The mean over items, after each item's repeats are averaged.",
    span=UNBOUNDED,
)
MEAN_LOSS = Metric(
    key="mean_loss",
    label="Mean loss",
    meaning="The mean grade, where a lower one is better.",
    direction=LOWER_IS_BETTER,
    span=UNBOUNDED,
)
OF_RUNNING = (
    Metric(
        key="mean_cost",
        label="Cost of an answer",
        meaning="The mean cost, in the file's own units.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
    Metric(
        key="mean_latency",
        label="Time for an answer",
        meaning="The mean latency, in the file's own units.",
        direction=LOWER_IS_BETTER,
        span=FROM_ZERO,
    ),
)


class MeasureFamily(Struct, frozen=True):
    """The means of measures that the file names, such as mean_of_faithfulness."""

    prefix: str
    direction: int

    def key_of(self, measure: str) -> str:
        return self.prefix + re.sub(r"\W+", "_", measure.casefold())

    def member(self, key: str) -> Metric | None:
        if not key.startswith(self.prefix) or key == self.prefix:
            return None
        measure = key.removeprefix(self.prefix).replace("_", " ")
        return Metric(
            key=key,
            label=f"Mean {measure}",
            meaning=f"The mean of '{measure}' over items.",
            direction=self.direction,
            span=UNBOUNDED,
        )


MEAN_OF = MeasureFamily("mean_of_", HIGHER_IS_BETTER)
LOSS_OF = MeasureFamily("loss_of_", LOWER_IS_BETTER)


def mean_of_known(grades: Floats, weights: Floats | None) -> float:
    is_known = ~np.isnan(grades)
    if is_known.all():
        return mean(grades, weights)
    return mean(grades[is_known], None if weights is None else weights[is_known])


def influence_on_known(grades: Floats, sample: Sample) -> Floats:
    """Each unit's influence on the mean of those that have a grade."""
    total = sample.total_of(~np.isnan(grades))
    influence = ratio(grades - mean_of_known(grades, sample.weights), total)
    return np.where(np.isnan(influence), 0.0, influence)


def mean_estimate(grades: Floats, sample: Sample) -> Estimate:
    """The mean with its interval: t's, or Wilson's for grades within 0 to 1.

    Near 0 or 1 a t interval is too short on one side, and has no length if all grades agree.
    Wilson's is taken on as many trials as would give the same standard error.
    """
    figure = estimate(mean_of_known(grades, sample.weights), "no item has one")
    if figure.value is None:
        return figure
    spread = standard_error_of(influence_on_known(grades, sample), sample)
    lowest = float(np.nanmin(grades))
    if lowest < 0:
        return spread.around(figure.value)
    if np.nanmax(grades) > 1:
        return spread.around(figure.value, FROM_ZERO)
    if sample.units < 2:
        return Estimate(figure.value, method="Wilson")
    share = min(figure.value, 1.0)
    trials = sample.effective_cases
    if sample.groups is not None:
        trials = effective_size(sample.group_sizes)
    if spread.error**2 > ROUNDING_VARIANCE and 0 < share < 1:
        trials = share * (1 - share) / spread.error**2
    interval = wilson(share * trials, trials, critical_value(spread.dof))
    return Estimate(share, interval, method="Wilson")
