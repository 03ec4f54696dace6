"""A judge's grades against people's, which only some items have."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, dot, mean, ratio, tally
from modelacc_gui.metrics.grades.means import influence_on_known, mean_estimate, mean_of_known
from modelacc_gui.metrics.metric import NEITHER_IS_BETTER, UNBOUNDED, Metric
from modelacc_gui.metrics.multiclass.ordered import quadratic_kappa
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate, undefined
from modelacc_gui.metrics.uncertainty.influence import StandardError, standard_error_of
from modelacc_gui.records import replace

HUMAN_MEAN = Metric(
    key="human_mean",
    label="Mean as people would grade",
    meaning="The judge's mean over all items, less its bias on those that people graded.",
    direction=NEITHER_IS_BETTER,
    span=UNBOUNDED,
)
MOST_LEVELS = 20
"""Grades with more values than this are measurements, which hardly ever agree exactly."""
_UNSEEN_SLIPS = 2
"""A judge may be far out on about so many items, among some that show none."""
_NO_PEOPLE = "people graded none of these items"


class Agreement(Struct, frozen=True, kw_only=True):
    items: float
    agreement: Estimate
    kappa: Estimate
    quadratic_kappa: Estimate
    bias: Estimate
    """The judge minus people."""


def _with_unseen_slips(
    spread: StandardError, judge: Floats, people: Floats, sample: Sample
) -> StandardError:
    """A few checked items that all agree do not make the judge's bias certain."""
    checked = sample.take(np.flatnonzero(~np.isnan(people)))
    scale = max(np.ptp(judge), np.nanmax(people) - np.nanmin(people))
    unseen = math.sqrt(_UNSEEN_SLIPS) * scale / checked.effective_cases
    return replace(spread, error=math.hypot(spread.error, unseen), dof=checked.dof)


def influence_on_human_mean(judge: Floats, people: Floats, sample: Sample) -> Floats:
    return influence_on_known(judge, sample) - influence_on_known(judge - people, sample)


def human_mean(judge: Floats, people: Floats, sample: Sample) -> Estimate:
    """Prediction-powered inference. It holds if the checked items are a random few of all."""
    bias = mean_of_known(judge - people, sample.weights)
    if math.isnan(bias):
        return undefined(_NO_PEOPLE)
    spread = standard_error_of(influence_on_human_mean(judge, people, sample), sample)
    value = mean(judge, sample.weights) - bias
    figure = _with_unseen_slips(spread, judge, people, sample).around(value)
    is_share = min(judge.min(), np.nanmin(people)) >= 0 and max(judge.max(), np.nanmax(people)) <= 1
    if not is_share or figure.interval is None:
        return figure
    low, value, high = np.clip([figure.interval[0], value, figure.interval[1]], 0, 1).tolist()
    return replace(figure, value=value, interval=(low, high))


def _kappa(judge: Floats, people: Floats, weights: Floats | None) -> Estimate:
    levels, codes = np.unique(np.concatenate([judge, people]), return_inverse=True)
    if len(levels) > MOST_LEVELS:
        return undefined("the grades have too many values to agree exactly")
    left, right = (tally(side, len(levels), weights) for side in np.split(codes, 2))
    chance = dot(left, right) / left.sum() ** 2
    agreed = mean(judge == people, weights)
    return estimate(ratio(agreed - chance, 1 - chance), "all these grades are the same")


def agreement_of(judge: Floats, people: Floats, sample: Sample) -> Agreement | None:
    """None if people graded no item that has any weight."""
    places = np.flatnonzero(~np.isnan(people))
    checked = sample.take(places)
    if not checked.total:
        return None
    own = judge[places]
    theirs = people[places]
    spread = standard_error_of(influence_on_known(own - theirs, checked), checked)
    bias = mean(own - theirs, checked.weights)
    return Agreement(
        items=checked.cases,
        agreement=mean_estimate((own == theirs).astype(np.float64), checked),
        kappa=_kappa(own, theirs, checked.weights),
        quadratic_kappa=quadratic_kappa(theirs, own, checked.weights),
        bias=_with_unseen_slips(spread, judge, people, sample).around(bias),
    )
