"""Each requirement, checked for each model."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from modelacc_gui.analyses.periods.calendar_periods import known_and_new, scope_without_truth
from modelacc_gui.analyses.periods.monitoring import monitor_of
from modelacc_gui.data.tables.build import rows_lacking_outputs
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate, undefined
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import rows_in
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.requirements import SCORED, USUALLY_SCORED, Requirement
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.review.state.settings import ReportSettings
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    metrics_for,
    plain_scores,
    rule_of,
    task_of,
    tested_figure,
)
from modelacc_gui.views.findings import Check, Finding, showing
from modelacc_gui.views.formatting import number, percent
from modelacc_gui.views.plain_data import Json


@dataclass(frozen=True)
class Checked:
    rule: str
    model: str
    value: float | None
    is_met: bool
    reason: str = ""
    """Why there is no value."""

    @property
    def evidence(self) -> str:
        requirement = Requirement.parse(self.rule)
        if requirement.metric == SCORED and self.value is not None:
            return f"{percent(self.value)} of the rows have every model's output."
        what = SCORED if requirement.metric == SCORED else metric_named(requirement.metric).label
        if requirement.end:
            what = f"The {requirement.end} end of the interval of {what}"
        if self.value is None:
            return f"{what} is not known, because {self.reason}."
        return f"{what} is {number(self.value)}."


def requirements_change(review: Review, rules: Iterable[str]) -> Change:
    kept = tuple(dict.fromkeys(rule.strip() for rule in rules if rule.strip()))
    known = task_of(review.data).metrics
    for rule in kept:
        metric = Requirement.parse(rule).metric
        if metric not in (*known, *metrics_for(review.data), SCORED):
            raise InputError(f"This task has no '{metric}'. Its metrics are {', '.join(known)}.")
    return ReportSettings.requirements.to(kept)


def _checked(ask: Asker, review: Review, rule: str, model: str) -> Checked:
    requirement = Requirement.parse(rule)
    figure = _figure(ask, review, model, requirement)
    value = requirement.value_in(figure)
    reason = ""
    if value is None:
        reason = figure.reason or figure.caveat or "these rows give it no interval"
    return Checked(
        rule=rule, model=model, value=value, is_met=requirement.is_met_by(value), reason=reason
    )


def checked_requirements(ask: Asker, review: Review) -> list[Checked]:
    rules = review.settings.report.requirements
    found = [_checked(ask, review, *pair) for pair in product(rules, review.data.names)]
    if not rules or any(Requirement.parse(rule).metric == SCORED for rule in rules):
        return found
    implied = [_checked(ask, review, USUALLY_SCORED, model) for model in review.data.names]
    return found + [each for each in implied if not each.is_met]


@question("Counting the rows that have no output", quick=True)
def scored_share(ask: Asker, scope: Scope) -> float:
    data = scope.data
    scored = data.sample.take(np.flatnonzero(ask(rows_in(scope)))).cases
    blank = rows_lacking_outputs(data)
    if blank is None:
        return 1.0 if scored else math.nan
    in_view = ask(rows_in(replace(scope, data=blank)))
    return float(ratio(scored, scored + blank.sample.total_of(in_view)))


def _missed(ask: Asker, review: Review) -> Iterator[Finding]:
    for each in checked_requirements(ask, review):
        if not each.is_met:
            yield Finding(
                kind="requirement-missed",
                severity="problem",
                title=f"{each.model} fails the requirement {each.rule}",
                evidence=each.evidence,
                model=each.model,
                button="Show the figures",
                action=showing(task_of(review.data).home, each.model),
            )


def requirements_json(ask: Asker, review: Review) -> Json:
    checked = checked_requirements(ask, review)
    return {
        "requirements": [
            {
                "rule": c.rule,
                "model": c.model,
                "value": c.value,
                "met": c.is_met,
                "reason": c.reason or None,
            }
            for c in checked
        ]
    }


REQUIREMENTS = Check(
    "requirements",
    _missed,
    order=35,
    applies=lambda review: review.settings.report.requirements,
    needs_truth=False,
)


def _figure(ask: Asker, review: Review, model: str, requirement: Requirement) -> Estimate:
    new_rows = review.data.new_rows
    if requirement.metric == SCORED:
        scope = review.scope
        if new_rows is not None:
            scope = scope_without_truth(new_rows, scope.filters)
        return estimate(ask(scored_share(scope)), "no row is in view")
    if new_rows is not None:
        return _figure_without_truth(ask, review, model, requirement.metric)
    rule = rule_of(ask, review, model)
    if requirement.end:
        return ask(tested_figure(rule, requirement.metric, review.resampling))
    return ask(plain_scores(rule)).get(requirement.metric, NOT_GIVEN)


def _figure_without_truth(ask: Asker, review: Review, model: str, metric: str) -> Estimate:
    """New rows must never pass on the strength of the earlier ones."""
    flag_rate = monitor_of(ask, review, ask(known_and_new(review.scope)), model).flag_rate[-1]
    if metric != "flag_rate" or math.isnan(flag_rate):
        return undefined("no row has its truth yet")
    return Estimate(flag_rate)
