"""Where a model does worse than it does elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data import conventions
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Bools, Floats, mean, ratio
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.diagnosis.weak_segments import (
    Clause,
    Factor,
    Trials,
    count_tests,
    find_weak,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.proportion import shares_by
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kinds, is_readable, segment_columns
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.questions.grouping import Grouping, grouping
from modelacc_gui.review.state.records import Condition
from modelacc_gui.tasks.scoring import task_for
from modelacc_gui.tasks.task import DecisionRule, Failures

_BINS = 10
_MOST_LEVELS = 100
_ABOUT_THE_RESULT = r".*\b(err|errors?|resid|residuals?|loss|correct)\b.*"


@dataclass(frozen=True)
class WeakSegment:
    conditions: tuple[Condition, ...]
    rows: float
    metric: str
    inside: float
    outside: float
    p: float
    strength: float
    excuse: str
    """Why a sound model too would have more errors there, if it would."""


def searched_columns(ask: Asker, data: Predictions) -> list[str]:
    """Columns that restate the result would only rediscover it."""
    kinds = ask(column_kinds(data.table))
    return [
        name
        for name in segment_columns(ask, data)
        if (kinds[name].is_binned or kinds[name].levels <= _MOST_LEVELS)
        and not conventions.named(name, _ABOUT_THE_RESULT)
        and not (conventions.is_model_name(name) and not conventions.stem(name))
        and conventions.rank_of(name, conventions.ID[::2]) is None
        and is_readable(ask, data, name)
    ]


def _condition(groups: list[Grouping], clause: Clause) -> Condition:
    index, first, last = clause
    conditions = groups[index].conditions
    return changed(conditions[first], high=conditions[last].high)


def _worse_figure(
    failures: Failures, metric: str, within: Bools, candidates: Sequence[Bools], sample: Sample
) -> tuple[str, float, float] | None:
    """A figure on which the segment is worse: its name, its value there, and its value elsewhere.

    Weaker segments, or another mix of classes, can make the plain figure elsewhere lower still.
    """

    def figure(values: Floats | Bools, rows: Bools) -> float:
        return mean(values[rows], None if sample.weights is None else sample.weights[rows])

    for among in candidates:
        inside = figure(failures.shown, among & within)
        outside = figure(failures.shown, among & ~within)
        if (outside - inside) * metric_named(metric).direction > 0:
            return metric, inside, outside
    among = candidates[-1]
    inside = figure(failures.failed, among & within)
    outside = figure(failures.failed, among & ~within)
    if failures.strata is not None:
        rest = np.flatnonzero(among & ~within)
        rates = shares_by(
            failures.strata[rest],
            int(failures.strata.max()) + 1,
            failures.failed[rest],
            sample.take(rest),
        )
        usual = ratio([rate.hits for rate in rates], [rate.trials for rate in rates])[
            failures.strata
        ]
        outside = figure(usual, among & within & ~np.isnan(usual))
        return ("matched_accuracy", 1 - inside, 1 - outside) if inside > outside else None
    return (
        ("large_error_rate", inside, outside)
        if inside > outside and failures.shown.dtype != bool
        else None
    )


@question("Searching for weak segments")
def weak_segments(ask: Asker, rule: DecisionRule, fewest: int) -> tuple[WeakSegment, ...]:
    """Strongest first. Each true class is judged apart, so class balance cannot count."""
    scope = rule.judged.scope
    sample = restricted(ask, scope).sample
    groups = [ask(grouping(scope, name, _BINS)) for name in searched_columns(ask, scope.data)]
    factors = [Factor(group.codes, len(group.conditions), group.ordered) for group in groups]
    failures = task_for(rule).failures(ask, rule)
    trials = Trials(
        factors=factors,
        failed=failures.failed,
        strata=np.zeros(sample.size, np.int16) if failures.strata is None else failures.strata,
        sample=replace(sample, importance=None, rows=None),
    )
    tests = len(failures.searches) * count_tests(factors)
    found = []
    for metric, among in failures.searches.items():
        if sample.weights is not None:
            among = among & (sample.weights > 0)
        remaining = among
        for spot in find_weak(trials.take(among), fewest, tests, ask.progress):
            within = trials.inside(spot.clauses)
            worse = _worse_figure(failures, metric, within, [among, remaining], sample)
            remaining = remaining & ~within
            if worse is not None:
                found.append(
                    WeakSegment(
                        conditions=tuple(_condition(groups, clause) for clause in spot.clauses),
                        rows=trials.sample.total_of(within),
                        metric=worse[0],
                        inside=worse[1],
                        outside=worse[2],
                        p=spot.p,
                        strength=spot.strength,
                        excuse=task_for(rule).excuse(ask, rule, within),
                    )
                )
    return tuple(sorted(found, key=lambda segment: -segment.strength))
