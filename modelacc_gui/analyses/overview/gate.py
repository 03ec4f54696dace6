"""Each requirement, checked for each model: overall, and in each period or segment."""

import difflib
import math
import re
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec import Struct

from modelacc_gui.analyses.overview.required_figures import (
    figure_of,
    further_figures,
    gauge_of,
    scored_share,
)
from modelacc_gui.analyses.overview.subsets import Subset, figures_in_each, subsets_of
from modelacc_gui.analyses.periods.calendar_periods import (
    known_and_new,
    periods_of,
    scope_without_truth,
)
from modelacc_gui.analyses.periods.monitoring import monitor_of
from modelacc_gui.analyses.periods.reference import reference_name
from modelacc_gui.analyses.periods.stability import (
    distributions_of,
    is_against_part,
    name_of_reference,
)
from modelacc_gui.analyses.segments.breakdown import segment_columns_of
from modelacc_gui.errors import InputError, Unavailable
from modelacc_gui.metrics.catalogue import find_metric
from modelacc_gui.metrics.diagnosis.drift import PSI
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.metrics.uncertainty.estimate import Estimate, estimate, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.requirements import SCORED, USUALLY_SCORED, Requirement
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import Each, ReportSettings
from modelacc_gui.tasks.required import label_of, metric_key, requirement_in, requirements_in
from modelacc_gui.tasks.scoring import metrics_for, task_of
from modelacc_gui.views.findings import Check, Finding, showing
from modelacc_gui.views.formatting import NO_VALUE, beside_limit, percent
from modelacc_gui.views.panel import Control, Toggle, Typed
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import and_list, counted

_MOST_NAMED = 3


class Checked(Struct, frozen=True, kw_only=True):
    rule: str
    label: str
    """Of the figure."""
    model: str
    value: float | None
    reason: str = ""
    """Why there is no value."""
    basis: str = ""
    """What the value was measured against, if anything."""
    subset: Subset | None = None
    """None for all the judged rows."""
    each: Each | None = None
    parts: tuple["Checked", ...] = ()
    """The same requirement in each period or segment."""

    @property
    def holds_here(self) -> bool:
        """On its own rows, whatever its parts do."""
        return Requirement.parse(self.rule).is_met_by(self.value)

    @property
    def missed_parts(self) -> list["Checked"]:
        return [part for part in self.parts if not part.holds_here]

    @property
    def is_met(self) -> bool:
        return self.holds_here and not self.missed_parts

    @property
    def shown(self) -> str:
        if self.value is None:
            return NO_VALUE
        return beside_limit(self.value, Requirement.parse(self.rule).level)

    @property
    def evidence(self) -> str:
        return " ".join(filter(None, [self._own_evidence, self._evidence_of_parts]))

    @property
    def _own_evidence(self) -> str:
        requirement = Requirement.parse(self.rule)
        if requirement.metric == SCORED and self.value is not None:
            return f"{percent(self.value)} of the rows have every model's output."
        what = self.label
        if requirement.end:
            what = f"The {requirement.end} end of the interval of {what}"
        if self.value is None:
            return f"{what} is not known, because {self.reason}."
        overall = " overall" if self.parts else ""
        return f"{what} is {self.shown}{self.basis or overall}."

    @property
    def _evidence_of_parts(self) -> str:
        if not self.parts or self.each is None:
            return ""
        among = counted(len(self.parts), self.each)
        if not self.missed_parts:
            return f"It holds in {len(self.parts):,} of {among}."
        misses = [f"{part.subset.name} ({part.shown})" for part in self.missed_parts if part.subset]
        return f"It is missed in {len(misses):,} of {among}: {and_list(misses, _MOST_NAMED)}."


def _check_name(review: Review, name: str) -> None:
    further = further_figures(review.data)
    if metric_key(review, name) or name in further:
        return
    known = [at_depth(key, review.depth) for key in metrics_for(review.data)] + further
    close = [] if find_metric(name) else difflib.get_close_matches(name, known, 1)
    if close:
        raise InputError(f"There is no metric '{name}'. Did you mean '{close[0]}'?")
    raise InputError(f"This data has no '{name}'. Its figures are {', '.join(known)}.")


def requirements_change(review: Review, rules: Iterable[str]) -> Change:
    kept = tuple(dict.fromkeys(rule.strip() for rule in rules if rule.strip()))
    for rule in kept:
        _check_name(review, Requirement.parse(rule).metric)
    return ReportSettings.requirements.to(kept)


def requirements_field(review: Review) -> Typed:
    example = review.metric(task_of(review.data).headline_metrics[0])
    limit = ">=0.9" if example.direction > 0 else "<=10"
    key = at_depth(example.key, review.depth)
    return Typed(
        "Require",
        lambda text: requirements_change(review, re.split("[,;]", text)),
        ", ".join(review.settings.report.requirements),
        blank=f"a figure that the model must reach, such as {key}{limit}",
    )


def each_toggle(review: Review, each: Each) -> Toggle:
    return Toggle(
        f"In each {each}",
        lambda is_on: ReportSettings.require_each.to(each if is_on else None),
        review.settings.report.require_each == each,
    )


def gate_controls(review: Review) -> list[Control]:
    controls: list[Control] = [requirements_field(review)]
    has: dict[Each, object] = {
        "period": review.data.roles.time,
        "segment": segment_columns_of(review),
    }
    for each, is_there in has.items():
        is_offered = is_there and review.settings.report.requirements
        if is_offered or review.settings.report.require_each == each:
            controls.append(each_toggle(review, each))
    return controls


def _read(review: Review, rule: str, model: str, figure: Estimate) -> Checked:
    requirement = requirement_in(review, rule)
    value = requirement.value_in(figure)
    reason = ""
    if value is None:
        reason = figure.reason or figure.caveat or "these rows give it no interval"
    label = label_of(review, requirement.metric)
    return Checked(rule=rule, label=label, model=model, value=value, reason=reason)


def _pooled_psi(ask: Asker, review: Review, model: str) -> tuple[Estimate, str]:
    """Of the newest rows, where no part is the reference. With what it is measured against."""
    if review.data.new_rows is not None:
        periods = ask(known_and_new(review.scope))
    elif review.data.roles.time and not is_against_part(review, by_default=True):
        periods = periods_of(ask, review)
    else:
        figure = figure_of(ask, gauge_of(ask, review, model, PSI.key, needs_interval=False))
        return figure, f" against {reference_name(review)}"
    if len(periods.names) < 2:
        return undefined("there is no reference part, and only one period"), ""
    index = distributions_of(ask, review, periods, model, by_default=True).psi[-1]
    reference = name_of_reference(review, periods, by_default=True)
    basis = f" for {periods.names[-1]} against {reference}"
    return estimate(index, "its rows have no weight"), basis


def _figure_without_truth(ask: Asker, review: Review, model: str, metric: str) -> Estimate:
    """New rows must never pass on the strength of the earlier ones."""
    assert review.data.new_rows is not None
    if metric == SCORED:
        scope = scope_without_truth(review.data.new_rows, review.scope.filters)
        return estimate(ask(scored_share(scope)), "no row is in view")
    flag_rate = monitor_of(ask, review, ask(known_and_new(review.scope)), model).flag_rate[-1]
    if metric != "flag_rate" or math.isnan(flag_rate):
        return undefined("no row has its truth yet")
    return Estimate(flag_rate)


def _pooled(ask: Asker, review: Review, rule: str, model: str) -> Checked:
    requirement = requirement_in(review, rule)
    if requirement.metric == PSI.key:
        try:
            figure, basis = _pooled_psi(ask, review, model)
        except Unavailable:
            figure, basis = undefined("the reference has no rows in view"), ""
        return replace(_read(review, rule, model, figure), basis=basis)
    if review.data.new_rows is not None:
        return _read(
            review, rule, model, _figure_without_truth(ask, review, model, requirement.metric)
        )
    if requirement.metric == SCORED:  # It has a value even when no row can be judged.
        return _read(
            review, rule, model, estimate(ask(scored_share(review.scope)), "no row is in view")
        )
    gauge = gauge_of(ask, review, model, requirement.metric, bool(requirement.end))
    return _read(review, rule, model, figure_of(ask, gauge))


def checked_in_each(ask: Asker, review: Review, rule: str, model: str, each: Each) -> Checked:
    """A period that has no truth yet is left out, unless the figure needs none."""
    requirement = requirement_in(review, rule)
    pooled = _pooled(ask, review, rule, model)
    try:
        subsets = subsets_of(ask, review, each)
        figures = figures_in_each(
            ask, review, each, model, requirement.metric, bool(requirement.end)
        )
    except Unavailable as reason:
        why = f"it must hold in each {each}, and there are none ({reason.cause.rstrip('.')})"
        return replace(pooled, value=None, reason=why)
    parts = [
        replace(_read(review, rule, model, figure), subset=subset)
        for subset, figure in zip(subsets, figures, strict=True)
        if figure is not None
    ]
    return replace(pooled, each=each, parts=tuple(parts))


def checked_requirements(ask: Asker, review: Review) -> list[Checked]:
    """One for each rule and model. It is met only if it holds in each of its parts too."""
    rules = review.settings.report.requirements
    each = review.settings.report.require_each
    found = [
        checked_in_each(ask, review, rule, model, each)
        if each
        else _pooled(ask, review, rule, model)
        for rule, model in product(rules, review.data.names)
    ]
    if not rules or any(each.metric == SCORED for each in requirements_in(review)):
        return found
    implied = [_pooled(ask, review, USUALLY_SCORED, model) for model in review.data.names]
    return found + [checked for checked in implied if not checked.is_met]


def _missed(ask: Asker, review: Review) -> Iterator[Finding]:
    for checked in checked_requirements(ask, review):
        if checked.is_met:
            continue
        page = f"{checked.each}_limits" if checked.missed_parts else task_of(review.data).home
        yield Finding(
            kind="requirement-missed",
            severity="problem",
            title=f"{checked.model} fails the requirement {checked.rule}",
            evidence=checked.evidence,
            model=checked.model,
            button="Show the figures",
            action=showing(page, checked.model),
        )


def requirements_json(ask: Asker, review: Review) -> Json:
    return {
        "requirements": [
            {
                "rule": checked.rule,
                "model": checked.model,
                "where": checked.subset and checked.subset.where,
                "value": checked.value,
                "met": checked.holds_here,
                "reason": checked.reason or None,
            }
            for pooled in checked_requirements(ask, review)
            for checked in (pooled, *pooled.parts)
        ]
    }


REQUIREMENTS = Check(
    "requirements",
    _missed,
    order=35,
    applies=lambda review: review.settings.report.requirements,
    needs_truth=False,
)
