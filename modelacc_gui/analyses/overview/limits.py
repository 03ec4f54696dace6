"""A table by period or by segment, with the requirements drawn in as limits."""

import math
from functools import partial
from typing import get_args

from msgspec import Struct

from modelacc_gui.analyses.overview.gate import each_toggle, requirements_field
from modelacc_gui.analyses.overview.subsets import Subset, figures_in_each, subsets_of
from modelacc_gui.analyses.periods.calendar_periods import periods_of
from modelacc_gui.analyses.periods.drift_panels import reference_choice
from modelacc_gui.analyses.periods.reference import (
    can_have_reference,
    is_validation,
    reference_name,
)
from modelacc_gui.analyses.periods.stability import name_of_reference
from modelacc_gui.analyses.periods.timeline import limit_rules
from modelacc_gui.analyses.segments.breakdown import segment_columns_of
from modelacc_gui.metrics.diagnosis.drift import PSI
from modelacc_gui.metrics.ranking.figures import at_depth
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.requirements import Requirement
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import Each, PeriodUnit, TimeSettings
from modelacc_gui.tasks.required import label_of, requirements_in
from modelacc_gui.tasks.scoring import deciding_metric, metrics_for
from modelacc_gui.views.formatting import NO_VALUE, amount_cell, beside_limit, number
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.views.topic import ERRORS_TAB, TIME_TAB, Chapter, Topic, Workspace
from modelacc_gui.wording import and_list, counted

_MOST_NAMED = 3


class _Column(Struct, frozen=True, kw_only=True):
    """One figure in each subset, with its limit if it has one."""

    key: str
    label: str
    requirement: Requirement | None
    figures: list[Estimate | None]

    def value(self, place: int) -> float | None:
        figure = self.figures[place]
        if figure is None:
            return None
        return self.requirement.value_in(figure) if self.requirement else figure.value

    @property
    def misses(self) -> list[int]:
        if self.requirement is None:
            return []
        return [
            place
            for place, figure in enumerate(self.figures)
            if figure is not None and not self.requirement.is_met_by(self.value(place))
        ]

    @property
    def subject(self) -> str:
        if self.requirement and self.requirement.end:
            return f"{self.label}, {self.requirement.end} end"
        return self.label

    @property
    def title(self) -> str:
        return f"{self.subject} {self.requirement.bound}" if self.requirement else self.subject

    def cells(self) -> list[Cell]:
        cells = []
        misses = set(self.misses)
        for place, figure in enumerate(self.figures):
            value = self.value(place)
            if figure is None:
                cell = Cell("–", tip="No row has its truth yet.", color="muted")
            elif value is None:
                reason = figure.reason or figure.caveat or "it has no interval"
                cell = Cell(NO_VALUE, tip=f"It has no value, because {reason}.", color="muted")
            elif self.requirement:
                cell = Cell(beside_limit(value, self.requirement.level), value)
            else:
                cell = Cell(number(value), value)
            if place in misses:
                cell = replace(cell, color="bad")
            cells.append(cell)
        return cells


def _usual_figures(review: Review, each: Each) -> list[str]:
    """What the table shows beside the required figures."""
    keys = [at_depth(deciding_metric(review), review.depth)]
    if "observed_expected" in metrics_for(review.data):
        keys.append("observed_expected")
    if each == "period" and can_have_reference(review.data):
        keys.append(PSI.key)
    return keys


def _columns(ask: Asker, review: Review, each: Each) -> list[_Column]:
    requirements = requirements_in(review)
    required = [requirement.metric for requirement in requirements]
    wanted: list[tuple[str, Requirement | None]] = list(zip(required, requirements, strict=True))
    wanted += [(key, None) for key in _usual_figures(review, each) if key not in required]
    columns = []
    for key, requirement in wanted:
        needs_interval = requirement is not None and bool(requirement.end)
        figures = figures_in_each(ask, review, each, review.model, key, needs_interval)
        label = label_of(review, key)
        columns.append(_Column(key=key, label=label, requirement=requirement, figures=figures))
    return columns


def _plot(review: Review, each: Each, subsets: list[Subset], column: _Column) -> Plot:
    x = floats(range(len(subsets)))
    values = [column.value(place) for place in range(len(subsets))]
    y = floats([math.nan if value is None else value for value in values])
    color = review.data.names.index(review.model)
    limits = limit_rules(review, column.key)
    marks: list[Mark] = [*limits, Points(x, y, color, size=7)]
    if each == "period":
        marks.append(Line(x, y, color, width=1.5))
    if misses := column.misses:
        marks.append(Points(x[misses], y[misses], "bad", "Missed", size=14, hollow=True))
    return Plot(
        Axis.of_names([subset.name for subset in subsets], flipped=False),
        Axis.around(column.subject, y, [limit.at for limit in limits], margin=0.12),
        tuple(marks),
    )


def _answer(review: Review, each: Each, subsets: list[Subset], columns: list[_Column]) -> str:
    limited = [column for column in columns if column.requirement]
    if not limited:
        return f"No limit is set for the {counted(len(subsets), each)} of '{review.model}'."
    misses = [
        f"{column.title} in {and_list([subsets[n].name for n in column.misses], _MOST_NAMED)}"
        for column in limited
        if column.misses
    ]
    if misses:
        return f"'{review.model}' misses {'; and '.join(misses)}."
    checked = "" if all(subset.rows for subset in subsets) else " that can be judged"
    return f"'{review.model}' is within its limits in every {each}{checked}."


def _footnote(ask: Asker, review: Review, each: Each, columns: list[_Column]) -> str:
    notes = []
    if any(column.misses for column in columns) and review.settings.report.require_each != each:
        notes.append(f"Only the overall figure is required to meet a limit, not each {each}.")
    if any(column.key == PSI.key for column in columns):
        reference = reference_name(review)
        if each == "period":
            reference = name_of_reference(review, periods_of(ask, review), by_default=True)
        notes += [f"PSI is against {reference}."] if reference else []
    return " ".join(notes)


def _missed_cells(size: int, columns: list[_Column]) -> list[Cell]:
    """In words, so that no miss is told by colour alone and the figures stay numbers."""
    subjects: list[list[str]] = [[] for _ in range(size)]
    for column in columns:
        for place in column.misses:
            subjects[place].append(column.subject)
    return [Cell("; ".join(missed), color="bad") for missed in subjects]


def _show(each: Each, ask: Asker, review: Review) -> Panel:
    subsets = subsets_of(ask, review, each)
    columns = _columns(ask, review, each)
    first = "Period" if each == "period" else ", ".join(segment_columns_of(review))
    titles = (first, "Labelled rows", *(column.title for column in columns))
    by_column = [column.cells() for column in columns]
    if any(column.misses for column in columns):
        titles += ("Missed",)
        by_column.append(_missed_cells(len(subsets), columns))
    by_subset = zip(subsets, *by_column, strict=True)
    rows = [[Cell(subset.name), amount_cell(subset.rows), *cells] for subset, *cells in by_subset]
    plotted = next((column for column in columns if column.misses), columns[0])
    return Panel(
        answer=_answer(review, each, subsets, columns),
        plots=(_plot(review, each, subsets, plotted),),
        grids=(Grid(titles, rows, essential=len(titles)),),
        footnote=_footnote(ask, review, each, columns),
    )


def _controls(each: Each, ask: Asker, review: Review) -> list[Control]:
    controls: list[Control] = [requirements_field(review), each_toggle(review, each)]
    if each == "period":
        periods = periods_of(ask, review)
        controls.append(
            Choice("by", TimeSettings.period, periods.unit, as_options(get_args(PeriodUnit)))
        )
        if can_have_reference(review.data):
            controls.append(reference_choice(review, periods, by_default=True))
    return controls


def _analysis(each: Each) -> Analysis:
    return Analysis(
        f"{each}_limits",
        f"Limits by {each}",
        partial(_show, each),
        partial(_controls, each),
        "Every period and segment is judged at the one threshold. A figure that has no value "
        "misses its limit, but a period that has no truth yet is not judged on what needs one.",
    )


PERIOD_LIMITS = _analysis("period")
SEGMENT_LIMITS = _analysis("segment")


def _offered(review: Review) -> dict[Each, Analysis]:
    offered: dict[Each, Analysis] = {}
    if review.data.roles.time:
        offered["period"] = PERIOD_LIMITS
    if segment_columns_of(review) and review.settings.report.requirements:
        offered["segment"] = SEGMENT_LIMITS
    return offered


def _workspaces(review: Review) -> list[Workspace]:
    return [
        Workspace(
            key=analysis.key,
            title="Limits",
            tab=TIME_TAB if each == "period" else ERRORS_TAB,
            left=(analysis,),
            left_share=0.55,
        )
        for each, analysis in _offered(review).items()
    ]


def _is_usual(review: Review, each: Each) -> bool:
    if review.settings.report.require_each == each:
        return True
    is_limited = review.settings.report.requirements and review.settings.time.period
    return each == "period" and bool(is_limited or is_validation(review))


def _chapters(review: Review) -> list[Chapter]:
    return [
        Chapter(
            analysis.key,
            analysis.title,
            (analysis,),
            is_usual=_is_usual(review, each),
            for_each_model=True,
        )
        for each, analysis in _offered(review).items()
    ]


LIMITS = Topic(workspaces=_workspaces, chapters=_chapters)
