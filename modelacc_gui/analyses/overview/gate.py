"""Each requirement, checked for each model."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from modelacc_gui.analyses.periods.calendar_periods import known_and_new
from modelacc_gui.analyses.periods.monitoring import monitor_of
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.estimate import Estimate, undefined
from modelacc_gui.review.glossary import METRICS
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.requirements import Requirement
from modelacc_gui.review.review import Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import ReportSettings
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    metrics_for,
    plain_scores,
    rule_of,
    task_of,
    tested_figure,
)
from modelacc_gui.views.findings import Check, Finding, showing
from modelacc_gui.views.formatting import number
from modelacc_gui.views.plain_data import Json


@dataclass(frozen=True)
class Checked:
    rule: str
    model: str
    value: float | None
    is_met: bool

    @property
    def evidence(self) -> str:
        requirement = Requirement.parse(self.rule)
        what = METRICS[requirement.metric].label
        if requirement.end:
            what = f"The {requirement.end} end of the interval of {what}"
        return f"{what} is {'undefined' if self.value is None else number(self.value)}."


def requirements_change(review: Review, rules: Iterable[str]) -> Change:
    kept = tuple(dict.fromkeys(rule.strip() for rule in rules if rule.strip()))
    known = task_of(review.data).metrics
    for rule in kept:
        metric = Requirement.parse(rule).metric
        if metric not in (*known, *metrics_for(review.data)):
            raise InputError(f"This task has no '{metric}'. Its metrics are {', '.join(known)}.")
    return ReportSettings.requirements.to(kept)


def checked_requirements(ask: Asker, review: Review) -> list[Checked]:
    found = []
    for text, model in product(review.settings.report.requirements, review.data.names):
        requirement = Requirement.parse(text)
        value = requirement.value_in(_figure(ask, review, model, requirement))
        found.append(
            Checked(rule=text, model=model, value=value, is_met=requirement.is_met_by(value))
        )
    return found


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
                action=showing(task_of(review.data).workspaces[0], each.model),
            )


def requirements_json(ask: Asker, review: Review) -> Json:
    checked = checked_requirements(ask, review)
    return {
        "requirements": [
            {"rule": c.rule, "model": c.model, "value": c.value, "met": c.is_met} for c in checked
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
    if review.data.table.earlier_rows:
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
