"""The requirements, passed and failed: in a sentence, in brief, and in full."""

from collections import defaultdict

from msgspec import Struct

from modelacc_gui.analyses.overview.gate import Checked, checked_requirements
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.wording import and_list, counted

_MOST_LINES = 8
"""Beyond this, the brief table is about one model, and counts the others."""
_MOST_NAMED = 3


class Requirements(Struct, frozen=True):
    verdict: str
    are_met: bool
    """By the model that the report is about."""
    brief: Grid
    full: Grid


def _result_cell(is_met: bool) -> Cell:
    return Cell("Passed", color="good") if is_met else Cell("Failed", color="bad")


def _value_cell(checked: Checked) -> Cell:
    return Cell(checked.shown, checked.value)


def _remark(checked: Checked) -> str:
    remarks = []
    if checked.reason:
        remarks.append(f"No value, because {checked.reason}.")
    elif checked.basis:
        remarks.append(f"Measured{checked.basis}.")
    if checked.each and checked.parts:
        among = counted(len(checked.parts), checked.each)
        missed = [
            f"{each.subset.name} ({each.shown})" for each in checked.missed_parts if each.subset
        ]
        if missed:
            remarks.append(f"Missed in {len(missed)} of {among}: {and_list(missed, _MOST_NAMED)}.")
        else:
            remarks.append(f"Met in {len(checked.parts)} of {among}.")
    return " ".join(remarks)


def _without_empty_columns(grid: Grid) -> Grid:
    kept = [n for n in range(len(grid.columns)) if any(row[n].text for row in grid.rows)]
    rows = [[row[n] for n in kept] for row in grid.rows]
    return Grid(tuple(grid.columns[n] for n in kept), rows, grid.title, essential=len(kept))


def _brief(review: Review, by_rule: dict[str, list[Checked]]) -> Grid:
    """The model that the report is about comes first."""
    names = review.data.names
    is_crowded = len(names) > 1 and len(by_rule) * len(names) > _MOST_LINES
    lines = []
    for of_rule in by_rule.values():
        if is_crowded:
            own = min(of_rule, key=lambda each: each.model != review.model)
            failing = sum(not each.is_met for each in of_rule)
            lines.append((own, f"{len(names) - failing} of {len(names)} models pass."))
        else:
            lines += [(each, "") for each in of_rule]
    lines.sort(key=lambda line: line[0].model != review.model)
    rows = [
        [
            Cell(each.model),
            Cell(each.rule),
            _result_cell(each.is_met),
            _value_cell(each),
            Cell(f"{_remark(each)} {others}".strip()),
        ]
        for each, others in lines
    ]
    value = "Overall" if review.settings.report.require_each else "Value"
    return _without_empty_columns(Grid(("Model", "Requirement", "Result", value, "Remark"), rows))


def _full(pooled: list[Checked]) -> Grid:
    rows = [
        [
            Cell(each.rule),
            Cell(each.model),
            Cell(each.subset.name if each.subset else "all rows"),
            _value_cell(each),
            _result_cell(each.holds_here),
            Cell(each.reason),
        ]
        for whole in pooled
        for each in (whole, *whole.parts)
    ]
    columns = ("Requirement", "Model", "Where", "Value", "Result", "No value because")
    return _without_empty_columns(Grid(columns, rows, "Requirements"))


def _verdict(review: Review, rules: int, missed: dict[str, int]) -> str:
    own = missed[review.model]
    if rules == 1:
        verdict = f"{review.model} {'fails' if own else 'meets'} the requirement."
    elif own:
        verdict = f"{review.model} fails {own} of {counted(rules, 'requirement')}."
    else:
        verdict = f"{review.model} meets every requirement."
    passing = [name for name, count in missed.items() if not count and name != review.model]
    if own and passing:
        return f"{verdict} {and_list(passing, _MOST_NAMED)} would pass."
    return verdict


def requirements_of(ask: Asker, review: Review) -> Requirements | None:
    checked = checked_requirements(ask, review)
    if not checked:
        return None
    by_rule = defaultdict(list)
    missed = dict.fromkeys(review.data.names, 0)
    for each in checked:
        by_rule[each.rule].append(each)
        missed[each.model] += not each.is_met
    return Requirements(
        verdict=_verdict(review, len(by_rule), missed),
        are_met=not missed[review.model],
        brief=_brief(review, by_rule),
        full=_full(checked),
    )
