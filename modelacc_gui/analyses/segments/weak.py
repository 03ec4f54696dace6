"""Where a model does worse than it does elsewhere."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data import conventions
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import mean
from modelacc_gui.metrics.weak_segments import Clause, Factor, Trials, count_tests, find_weak
from modelacc_gui.review.column_values import column_kinds, segment_columns
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.grouping import Grouping, grouping
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.records import Condition
from modelacc_gui.tasks.scoring import task_for
from modelacc_gui.tasks.task import DecisionRule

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


def _searched_columns(ask: Asker, data: Predictions) -> list[str]:
    """Columns that restate the result would only rediscover it."""
    kinds = ask(column_kinds(data.table))
    return [
        name
        for name in segment_columns(ask, data)
        if (kinds[name].is_binned or kinds[name].levels <= _MOST_LEVELS)
        and not conventions.named(name, _ABOUT_THE_RESULT)
        and not (conventions.is_model_name(name) and not conventions.stem(name))
        and conventions.rank_of(name, conventions.ID[::2]) is None
    ]


def _condition(groups: list[Grouping], clause: Clause) -> Condition:
    index, first, last = clause
    conditions = groups[index].conditions
    return changed(conditions[first], high=conditions[last].high)


@question("Searching for weak segments")
def weak_segments(ask: Asker, rule: DecisionRule, fewest: int) -> tuple[WeakSegment, ...]:
    """Strongest first. Each true class is judged apart, so class balance cannot count."""
    scope = rule.judged.scope
    rows = restricted(ask, scope)
    groups = [ask(grouping(scope, name, _BINS)) for name in _searched_columns(ask, scope.data)]
    factors = [Factor(group.codes, len(group.conditions), group.ordered) for group in groups]
    weights = rows.sample.weights
    failures = task_for(rule).failures(ask, rule)
    failed, shown, searches = failures.failed, failures.shown, failures.searches
    strata = np.zeros(len(rows), np.int16) if failures.strata is None else failures.strata
    trials, found = Trials(factors, failed, strata, rows.sample.counts), []
    tests = len(searches) * count_tests(factors)
    for metric, among in searches.items():
        among = among if weights is None else among & (weights > 0)
        for finding in find_weak(trials.take(among), fewest, tests, ask.progress):
            within = trials.inside(finding.clauses)
            inside, outside = (
                mean(shown[side], None if weights is None else weights[side])
                for side in (among & within, among & ~within)
            )
            conditions = tuple(_condition(groups, clause) for clause in finding.clauses)
            size = within.sum() if trials.counts is None else trials.counts[within].sum()
            found.append(
                WeakSegment(
                    conditions, float(size), metric, inside, outside, finding.p, finding.strength
                )
            )
    return tuple(sorted(found, key=lambda segment: -segment.strength))
