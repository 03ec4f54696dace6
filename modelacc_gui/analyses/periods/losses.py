"""Each period's loss, as measured and as it would be had the rows stayed alike."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.periods.calendar_periods import Periods
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean, tally
from modelacc_gui.metrics.binary.auc_interval import influence_on_auc
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.diagnosis.drift import calibrated, expected_figures
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import ascending, edges_below
from modelacc_gui.metrics.uncertainty.influence import influence_on_mean, standard_error_of
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.tasks.scoring import task_for
from modelacc_gui.tasks.task import DecisionRule

_CELL_EDGES = np.arange(1, 100) / 100
_FEWEST_CASES = 2
"""In a period, and in each of its classes for AUC."""


class _OfPeriod(Struct, frozen=True):
    measured: float
    adjusted: float
    error: float
    size: float
    """What its variance is inversely proportional to."""


class Losses(Struct, frozen=True, eq=False):
    """Higher is worse. For a metric in which higher is better, the loss is one minus it."""

    metric: str
    places: Ints
    """Of the periods that have a figure."""
    measured: Floats
    adjusted: Floats
    """Without what the model's own outputs explain: larger values, or harder cases."""
    variances: Floats


class _ByRanking(Struct, frozen=True, eq=False):
    is_positive: Bools
    scores: Floats
    cells: Ints
    chances: Floats
    """Of a positive in each cell of the scores, over all the periods."""

    @classmethod
    def of(cls, is_positive: Bools, scores: Floats, sample: Sample) -> "_ByRanking":
        # Many quantiles of values in no order take three times as long as a sort.
        values = ascending(scores) if sample.weights is None else scores
        edges = np.quantile(values, _CELL_EDGES, method="inverted_cdf", weights=sample.weights)
        cells = edges_below(scores, np.unique(edges))
        table = tally(2 * cells + is_positive, 2 * (len(edges) + 1), sample.weights)
        chances = calibrated(table[1::2], table[::2])
        if chances is None:
            raise Unavailable("the truth has only one class")
        return cls(is_positive, scores, cells, chances)

    def __call__(self, rows: Ints, sample: Sample) -> _OfPeriod | None:
        is_positive = self.is_positive[rows]
        scores = self.scores[rows]
        sizes = tally(is_positive.astype(np.int8), 2, sample.counts)
        ranking = rank_scores(is_positive, scores, sample.weights)
        auc = ranking.roc_auc().value
        if auc is None or sizes.min() < _FEWEST_CASES:
            return None
        placements = ranking.placements()[ranking.cells_of(is_positive, scores)]
        influence = influence_on_auc(placements, is_positive, auc, sample)
        totals = tally(self.cells[rows], len(self.chances), sample.weights)
        expected = expected_figures(totals, self.chances, 0)[1]
        return _OfPeriod(
            measured=1 - auc,
            adjusted=float(np.nan_to_num(expected - auc)),
            error=standard_error_of(influence, sample).error,
            size=float(1 / (1 / sizes).sum()),
        )


class _ByRow(Struct, frozen=True, eq=False):
    errors: Floats
    unexpected: Floats

    def __call__(self, rows: Ints, sample: Sample) -> _OfPeriod | None:
        if sample.cases < _FEWEST_CASES:
            return None
        own = self.unexpected[rows]
        return _OfPeriod(
            measured=mean(self.errors[rows], sample.weights),
            adjusted=mean(own, sample.weights),
            error=standard_error_of(influence_on_mean(own, sample), sample).error,
            size=sample.cases,
        )


@question("Following the loss over the periods")
def losses_by_period(ask: Asker, periods: Periods, rule: DecisionRule, first: int) -> Losses:
    """The losses from the period `first` on, without those whose labels have mostly not arrived."""
    rule = replace(rule, judged=rule.judged.within(periods.scope))
    task = task_for(rule)
    sample = restricted(ask, periods.scope).sample_of_these_series
    measure: _ByRanking | _ByRow
    if rule.judged.is_one_class and rule.judged.has_scores:
        metric = "roc_auc"
        measure = _ByRanking.of(*ask(binary_columns(rule.judged)), sample)
    else:
        metric = task.row_error_metric or task.deciding_metrics(rule.judged.scope.data)[0]
        errors = np.asarray(task.errors(ask, rule), np.float64)
        measure = _ByRow(errors, task.unexpected_errors(ask, rule))
    codes = periods.codes[periods.followed.is_labelled]
    found = {}
    for code in range(first, len(periods.names)):
        ask.progress(code / len(periods.names))
        rows = np.flatnonzero(codes == code)
        part = sample.take(rows)
        is_known = part.total and periods.labelled[code] >= periods.unlabelled[code]
        if is_known and (figures := measure(rows, part)):
            found[code] = figures
    if len(found) < 2:
        raise Unavailable("fewer than two periods have a figure")
    sizes = np.array([each.size for each in found.values()])
    errors = np.array([each.error for each in found.values()])
    # Pooled, since a period that is lucky in its figure is lucky in its variance too.
    pooled = mean(errors**2 * sizes, sizes)
    return Losses(
        metric=metric,
        places=np.array(list(found)),
        measured=np.array([each.measured for each in found.values()]),
        adjusted=np.array([each.adjusted for each in found.values()]),
        variances=pooled / sizes,
    )
