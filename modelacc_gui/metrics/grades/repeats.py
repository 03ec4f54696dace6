"""What several tries at one item say of k tries, without bias."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.metric import Metric, MetricFamily

PASS_AT = MetricFamily(
    Metric(
        key="pass_at_{}",
        label="Pass@{}",
        meaning="The chance that at least one of {} tries passes.",
        is_percent=True,
    )
)
PASS_ALL = MetricFamily(
    Metric(
        key="pass_all_{}",
        label="All of {} pass",
        meaning="The chance that every one of {} tries passes.",
        is_percent=True,
    )
)


def pass_all(passes: Floats, tries: Floats, k: int) -> Floats:
    """For each item, C(passes, k) / C(tries, k). It is NaN where there were fewer than k tries."""
    chance = np.ones(len(tries))
    for drawn in range(min(k, int(tries.max()))):
        chance *= np.maximum(passes - drawn, 0) / np.maximum(tries - drawn, 1)
    return np.where(tries < k, np.nan, chance)


def pass_at(passes: Floats, tries: Floats, k: int) -> Floats:
    return ratio(passes, tries) if k == 1 else 1 - pass_all(tries - passes, tries, k)
