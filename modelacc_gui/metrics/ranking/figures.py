"""The figures of a ranking, as one grade for each query."""

from collections.abc import Callable

import numpy as np

from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.metric import NEITHER_IS_BETTER, Metric, MetricFamily
from modelacc_gui.metrics.ranking.lists import RankedLists

USUAL_DEPTH = 10
NDCG = MetricFamily(
    Metric(
        key="ndcg_at_{}",
        label="nDCG@{}",
        meaning="The relevance in the top {}, counting more near the top, over the best possible.",
    )
)
PRECISION = MetricFamily(
    Metric(
        key="precision_at_{}",
        label="Precision@{}",
        meaning="The share of the top {} that is relevant.",
        is_percent=True,
    )
)
RECALL = MetricFamily(
    Metric(
        key="recall_at_{}",
        label="Recall@{}",
        meaning="The share of a query's relevant items that are in the top {}.",
        is_percent=True,
    )
)
HIT_RATE = MetricFamily(
    Metric(
        key="hit_rate_at_{}",
        label="Hit rate@{}",
        meaning="The share of queries with a relevant item in the top {}.",
        is_percent=True,
    )
)
UNJUDGED = MetricFamily(
    Metric(
        key="unjudged_at_{}",
        label="Unjudged@{}",
        meaning="The share of the top {} that nobody judged. Those count as not relevant.",
        direction=NEITHER_IS_BETTER,
        is_percent=True,
    )
)
AT_A_DEPTH = (NDCG, PRECISION, RECALL, HIT_RATE, UNJUDGED)
AT_THE_CHOSEN_DEPTH = tuple(family.at("k") for family in AT_A_DEPTH)
"""These follow the review's k, as F-beta follows its beta."""
_OPEN_KEYS = {metric.key for metric in AT_THE_CHOSEN_DEPTH}
OF_WHOLE_LISTS = (
    Metric(
        key="mean_average_precision",
        label="MAP",
        meaning="The mean of the precision at each relevant item, with 0 for one never retrieved.",
    ),
    Metric(key="mrr", label="MRR", meaning="One over the position of the first relevant item."),
)

_AT_DEPTH: dict[MetricFamily, Callable[[RankedLists, RankedLists, int], Floats]] = {
    NDCG: lambda own, ideal, k: ratio(own.discounted_gain(k), ideal.discounted_gain(k)),
    PRECISION: lambda own, ideal, k: own.found(k) / k,
    RECALL: lambda own, ideal, k: ratio(own.found(k), ideal.lengths),
    HIT_RATE: lambda own, ideal, k: own.chance_of_a_hit(k),
    UNJUDGED: lambda own, ideal, k: own.unjudged(k) / k,
}


def at_depth(key: str, depth: int) -> str:
    """The key with this depth in the place of k."""
    return key.removesuffix("k") + str(depth) if key in _OPEN_KEYS else key


def depth_in(key: str) -> int | None:
    """The depth that a key names, if it does."""
    depths = (family.parameter_in(key) for family in AT_A_DEPTH)
    return next(filter(None, depths), None)


def by_query(key: str, own: RankedLists, ideal: RankedLists) -> Floats:
    """Each query's figure. A key that has a depth names it."""
    grades = own.reciprocal_rank if key == "mrr" else None
    if key == "mean_average_precision":
        grades = ratio(own.sum_of_precisions, ideal.lengths)
    for family, compute in _AT_DEPTH.items():
        if depth := family.parameter_in(key):
            grades = compute(own, ideal, depth)
    if grades is None:
        raise KeyError(key)
    # Rounding must not part two lists that are equally good, nor lift a perfect one above 1.
    return np.round(grades, 14)
