"""Whether a figure or a distribution has changed for good, and not only for a season.

`year_before` gives, for each period, the place of the one a year earlier, or -1.
"""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, mean, ratio
from modelacc_gui.metrics.calibration.isotonic import isotonic
from modelacc_gui.metrics.diagnosis.drift import stability_index
from modelacc_gui.metrics.uncertainty.estimate import one_sided_p

SIZEABLE_PSI = 0.1
_LEVEL = 0.04
_SHARE_FOR_THE_TREND = 0.4
"""Of the level. The rest is for the cuts."""
_UNEVEN_AT = 0.05
"""The p below which periods are taken to vary by more than their rows explain."""
_KEPT = 0.5
"""Of a change, the share that must remain in the latest periods, and against last year's."""
_Z_AGAINST_LAST_YEAR = 1.645
_SHIFT_LEVEL = 0.01
_FEWEST_PERIODS_FOR_A_SPREAD = 6
_FEWEST_ROWS = 30
_ENOUGH_ROWS = 300


class LastingChange(Struct, frozen=True, eq=False):
    before: Bools
    after: Bools
    """The periods whose figures show it. Between them lie those of a gradual change."""
    p: float
    """Adjusted for all the tests made."""
    is_gradual: bool = False


def _unevenness(values: Floats, weights: Floats) -> tuple[float, float]:
    """How many times more the periods vary, about the best rising curve, than their rows explain.

    With its degrees of freedom. It is 1 unless that is shown.
    """
    from scipy.special import chdtrc

    fit = isotonic((values - values.min()) * weights, weights)
    fitted = values.min() + np.repeat(fit.levels, np.diff(fit.starts, append=len(values)))
    misfit = dot(weights, (values - fitted) ** 2)
    dof = len(values) - len(fit.levels)
    if not dof or chdtrc(dof, misfit) > _UNEVEN_AT:
        return 1.0, math.inf
    return misfit / dof, dof


def _last_third(periods: Bools) -> Bools:
    places = np.flatnonzero(periods)
    return np.asarray(np.arange(len(periods)) >= places[-math.ceil(len(places) / 3)])


def _same_seasons(change: LastingChange, year_before: Ints) -> tuple[Ints, Ints]:
    """The later periods whose counterparts came before the change, and those counterparts."""
    later = np.flatnonzero(change.after & (year_before >= 0))
    later = later[change.before[year_before[later]]]
    return later, year_before[later]


def _lasts(change: LastingChange, values: Floats, weights: Floats, year_before: Ints) -> bool:
    def gap(later: Bools | Ints, earlier: Bools | Ints) -> float:
        return mean(values[later], weights[later]) - mean(values[earlier], weights[earlier])

    least = _KEPT * gap(change.after, change.before)
    if least <= 0 or gap(_last_third(change.after), change.before) < least:
        return False
    later, earlier = _same_seasons(change, year_before)
    if change.is_gradual:  # Every period should then be worse than a year before.
        later = np.flatnonzero(year_before >= 0)
        earlier = year_before[later]
        least = 0
    if not len(later):
        return True
    error = math.sqrt(1 / weights[later].sum() + 1 / weights[earlier].sum())
    return gap(later, earlier) >= max(least, _Z_AGAINST_LAST_YEAR * error)


def lasting_rise(values: Floats, variances: Floats, year_before: Ints) -> LastingChange | None:
    """A rise that is sudden or gradual, is still there at the end, and was not there a year ago.

    Each cut between periods sets the later ones against the earlier, with Bonferroni's correction,
    and a weighted line tests for a trend. All are one-sided. Where periods vary by more than their
    rows explain, the variances grow to match (Wedderburn's 1974 quasi-likelihood).
    """
    weights = 1 / variances
    places = np.arange(len(values), dtype=np.float64)
    centred = values - mean(values, weights)
    earlier = np.cumsum(weights)[:-1]
    later = np.cumsum(weights[::-1])[::-1][1:]
    by_cut = -np.cumsum(weights * centred)[:-1] * np.sqrt(1 / earlier + 1 / later)
    times = places - mean(places, weights)
    by_trend = dot(weights * times, centred) / math.sqrt(dot(weights * times, times))
    unevenness, dof = _unevenness(values, weights)
    cut_p = one_sided_p(by_cut.max() / math.sqrt(unevenness), dof) * len(by_cut)
    trend_p = one_sided_p(by_trend / math.sqrt(unevenness), dof)
    p = min(cut_p / (1 - _SHARE_FOR_THE_TREND), trend_p / _SHARE_FOR_THE_TREND)
    if p > _LEVEL:
        return None
    after = places > by_cut.argmax()
    change = LastingChange(before=~after, after=after, p=p)
    if by_trend > by_cut.max() and len(values) > 2:
        after = _last_third(np.ones(len(values), bool))
        change = LastingChange(before=after[::-1], after=after, p=p, is_gradual=True)
    return change if _lasts(change, values, weights, year_before) else None


def chi_squared(first: Floats, second: Floats) -> tuple[float, int]:
    """Pearson's, for two rows of counts, with its degrees of freedom."""
    table = np.array([first, second])[:, first + second > 0]
    expected = ratio(np.outer(table.sum(axis=1), table.sum(axis=0)), table.sum())
    statistic = float(np.nansum(ratio((table - expected) ** 2, expected)))
    return statistic, max(1, table.shape[1] - 1)


def index_beyond_noise(first: Floats, second: Floats) -> float:
    """The PSI, less the (bins − 1)(1/m + 1/n) that two samples of one population would have."""
    bins = np.count_nonzero(first + second)
    noise = (bins - 1) * (ratio(1, first.sum()) + ratio(1, second.sum()))
    return float(stability_index(first, second) - noise)


def _usual_restlessness(bins: Floats) -> float:
    """How many times more neighbouring periods differ than their rows explain, and at least 1."""
    if len(bins) < _FEWEST_PERIODS_FOR_A_SPREAD:
        return 1.0
    tests = [chi_squared(bins[n], bins[n + 1]) for n in range(len(bins) - 1)]
    return max(1.0, float(np.median([statistic / dof for statistic, dof in tests])))


def lasting_shift(bins: Floats, year_before: Ints) -> LastingChange | None:
    """A change in the distribution that is still there at the end, and was not a year ago.

    `bins` holds each period's independent rows by bin. Each cut between periods is tested by
    Pearson's χ², with Bonferroni's correction.
    """
    from scipy.special import chdtrc

    def index(later: Bools | Ints, earlier: Bools | Ints) -> float:
        return index_beyond_noise(bins[earlier].sum(axis=0), bins[later].sum(axis=0))

    earlier = np.cumsum(bins, axis=0)
    tests = {
        cut: chi_squared(earlier[cut - 1], earlier[-1] - earlier[cut - 1])
        for cut in range(1, len(bins))
        if _FEWEST_ROWS <= earlier[cut - 1].sum() <= earlier[-1].sum() - _FEWEST_ROWS
    }
    if not tests:
        return None
    cut = max(tests, key=tests.__getitem__)
    statistic, dof = tests[cut]
    p = float(chdtrc(dof, statistic / _usual_restlessness(bins))) * len(tests)
    if p > _SHIFT_LEVEL:
        return None
    after = np.arange(len(bins)) >= cut
    change = LastingChange(before=~after, after=after, p=p)
    if index(change.after, change.before) < SIZEABLE_PSI:
        after = _last_third(np.ones(len(bins), bool))
        change = LastingChange(before=after[::-1], after=after, p=p, is_gradual=True)
    if not index(change.after, change.before) >= SIZEABLE_PSI:
        return None
    # A last period of a few rows cannot show that the change has passed.
    latest = _last_third(change.after)
    is_judged = bins[latest].sum() >= _ENOUGH_ROWS
    if is_judged and index(latest, change.before) < _KEPT * SIZEABLE_PSI:
        return None
    later, counterparts = _same_seasons(change, year_before)
    if len(later) and index(later, counterparts) < _KEPT * index(change.after, change.before):
        return None
    return change
