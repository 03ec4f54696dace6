"""Where a model does worse than it does elsewhere."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.segments.restated import restating_columns
from modelacc_gui.data import conventions
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, mean, places_of, ratio
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.diagnosis.excess import Signal, find_excess
from modelacc_gui.metrics.diagnosis.weak_segments import (
    Clause,
    Factor,
    Trials,
    count_tests,
    find_weak,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.proportion import shares_by
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kinds, is_readable, segment_columns
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.questions.grouping import Grouping, grouped
from modelacc_gui.review.scores.banding import grade_columns
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Scope
from modelacc_gui.tasks.scoring import task_for
from modelacc_gui.tasks.task import DecisionRule, Failures

_BINS = 10
_MOST_LEVELS = 100
_FEWEST_SEGMENTS = 5
_FEWEST_FAILURES = 10
_MANY_TIMES_WORSE = 1.5
_LARGE_GAP = 0.1
"""In a rate."""
_ABOUT_THE_RESULT = r".*\b(err|errors?|resid|residuals?|loss|correct)\b.*"


class WeakSegment(Struct, frozen=True):
    conditions: tuple[Condition, ...]
    rows: float
    metric: str
    inside: float
    outside: float
    p: float
    strength: float
    excuse: str
    """Why a sound model too would have more errors there, if it would."""
    is_fault: bool
    """Whether it is surely worse than a sound model would be there, by enough to matter."""


def searched_columns(ask: Asker, data: Predictions) -> list[str]:
    """Columns that restate the result would only rediscover it."""
    kinds = ask(column_kinds(data.table))
    results = {
        name for model in data.models if model.grades for name in model.grades.result_columns
    }
    results |= ask(restating_columns(data))
    grades = {name for model in data.names for name in ask(grade_columns(data, model))}
    return [
        name
        for name in segment_columns(ask, data)
        if (kinds[name].is_binned or kinds[name].levels <= _MOST_LEVELS)
        and name not in results
        and not conventions.named(name, _ABOUT_THE_RESULT)
        and not (conventions.is_model_name(name) and not conventions.stem(name))
        and conventions.rank_of(name, conventions.ID[::2]) is None
        and name not in grades
        and is_readable(ask, data, name)
    ]


@question("Grouping rows")
def _searched_groups(ask: Asker, scope: Scope) -> list[Grouping]:
    columns = searched_columns(ask, scope.data)
    rows = restricted(ask, scope)
    groups: dict[str, Grouping] = {}
    for name in scope.data.table.walk(columns):
        ask.progress(len(groups) / len(columns))
        groups[name] = grouped(ask.aside(), rows, name, _BINS)
    return [groups[name] for name in columns]


def _condition(groups: list[Grouping], clause: Clause) -> Condition:
    index, first, last = clause
    conditions = groups[index].conditions
    return replace(conditions[first], high=conditions[last].high)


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


def _is_far_worse(inside: float, outside: float) -> bool:
    """Whether one share of right rows is far below another."""
    is_many_times = 1 - inside > _MANY_TIMES_WORSE * (1 - outside)
    return is_many_times and outside - inside > _LARGE_GAP


class _Search(Struct, frozen=True, eq=False):
    ask: Asker
    rule: DecisionRule
    groups: list[Grouping]
    trials: Trials
    failures: Failures
    sample: Sample
    fewest: int

    def conditions(self, clauses: Sequence[Clause]) -> tuple[Condition, ...]:
        return tuple(_condition(self.groups, clause) for clause in clauses)

    def signals(self, rows: Ints) -> list[Signal]:
        return task_for(self.rule).signals(self.ask, self.rule, rows)

    def means(self, values: Floats | Bools, within: Bools, among: Bools) -> tuple[float, float]:
        weights = self.sample.weights_or_ones * among
        return mean(values, weights * within), mean(values, weights * ~within)

    def beyond_a_sound_model(self) -> tuple[list[WeakSegment], Bools]:
        """The segments whose signals stand out, and the rows that are in none of them."""
        found = []
        remaining = np.ones(self.sample.size, bool)
        factors = self.trials.factors
        for spot in find_excess(factors, self.signals, self.sample, self.fewest, self.ask.progress):
            within = self.trials.inside(spot.clauses)
            metric = next(iter(self.failures.searches))
            values = self.failures.shown
            if spot.fault in ("too high", "too low"):
                rows = restricted(self.ask, self.rule.judged.scope)
                metric = "mean_error"
                values = rows.values_of(self.rule.judged.name) - rows.quantities
            # Against all other rows, unless the segments found so far hide the gap.
            inside, outside = self.means(values, within, np.ones(len(within), bool))
            left = self.means(values, within, remaining)
            if (inside > outside) != (left[0] > left[1]):
                inside, outside = left
            remaining &= ~within
            found.append(
                WeakSegment(
                    conditions=self.conditions(spot.clauses),
                    rows=self.trials.sample.total_of(within),
                    metric=metric,
                    inside=inside,
                    outside=outside,
                    p=spot.p,
                    strength=spot.z**2 / 2,
                    excuse="",
                    is_fault=True,
                )
            )
        return found, remaining

    def with_more_failures(self, left: Bools) -> Iterator[WeakSegment]:
        """Where there are signals, they have already shown every fault."""

        @cache  # Only if a spot is found, since on the largest files they set the peak of memory.
        def signals_left() -> tuple[list[Signal], Sample]:
            places = places_of(left)
            return self.signals(places), self.sample.take(places)

        tests = len(self.failures.searches) * count_tests(self.trials.factors)
        for metric, searched in self.failures.searches.items():
            among = searched & left & (self.sample.weights_or_ones > 0)
            remaining = among
            for spot in find_weak(self.trials.take(among), self.fewest, tests, self.ask.progress):
                within = self.trials.inside(spot.clauses)
                worse = _worse_figure(
                    self.failures, metric, within, [among, remaining], self.sample
                )
                remaining = remaining & ~within
                if worse is None:
                    continue
                signals, sample = signals_left()
                excuse = ""
                if not any(each.is_large_in(within[left], sample) for each in signals):
                    excuse = task_for(self.rule).excuse(self.ask, self.rule, within)
                yield WeakSegment(
                    conditions=self.conditions(spot.clauses),
                    rows=self.trials.sample.total_of(within),
                    metric=worse[0],
                    inside=worse[1],
                    outside=worse[2],
                    p=spot.p,
                    strength=spot.strength,
                    excuse=excuse,
                    is_fault=not signals and not excuse and _is_far_worse(*worse[1:]),
                )


@question("Searching for weak segments")
def weak_segments(ask: Asker, rule: DecisionRule, fewest: int) -> tuple[WeakSegment, ...]:
    """Faults first, then by strength. Each true class is judged apart, so balance cannot count."""
    scope = rule.judged.scope
    sample = restricted(ask, scope).sample_of_these_series
    if sample.cases <= fewest:
        return ()
    groups = ask(_searched_groups(scope))
    failures = task_for(rule).failures(ask, rule)
    trials = Trials(
        factors=[Factor(group.codes, len(group.conditions), group.ordered) for group in groups],
        failed=failures.failed,
        strata=np.zeros(sample.size, np.int8) if failures.strata is None else failures.strata,
        sample=replace(sample, importance=None, censoring=None, rows=None),
    )
    search = _Search(ask, rule, groups, trials, failures, sample, fewest)
    found, remaining = search.beyond_a_sound_model()
    found += search.with_more_failures(remaining)
    return tuple(sorted(found, key=lambda segment: (not segment.is_fault, -segment.strength)))


def has_too_few_errors(ask: Asker, rule: DecisionRule, fewest: int) -> bool:
    """Whether even a segment with far more errors than the rest could have been missed."""
    sample = replace(restricted(ask, rule.judged.scope).sample, importance=None)
    failures = sample.total_of(task_for(rule).failures(ask, rule).failed)
    return sample.cases < _FEWEST_SEGMENTS * fewest or 0 < failures < _FEWEST_FAILURES
