"""The requirements, passed and failed: in a sentence, in brief, and in full."""

from collections import defaultdict
from dataclasses import dataclass

from modelacc_gui.analyses.overview.gate import requirements_json
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.formatting import number_cell
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import and_list, counted

_MOST_LINES = 8
"""Beyond this, the brief table is about one model, and counts the others."""
_MOST_NAMED = 3


@dataclass(frozen=True)
class Requirements:
    verdict: str
    are_met: bool
    """By the model that the report is about."""
    brief: Grid
    full: Grid


def _result_cell(is_met: bool) -> Cell:
    return Cell("Passed", color="good") if is_met else Cell("Failed", color="bad")


def _value_cell(entry: Json) -> Cell:
    return Cell("–") if entry["value"] is None else number_cell(entry["value"])


def _place(entry: Json) -> str:
    """Empty for the pooled rows."""
    return ", ".join(f"{column} {value}" for column, value in (entry.get("where") or {}).items())


def _are_met(entries: list[Json]) -> bool:
    return all(entry["met"] for entry in entries)


def _remark(entries: list[Json]) -> str:
    pooled, *parts = entries
    remarks = [f"No value, because {pooled['reason']}."] if pooled["reason"] else []
    failed = [_place(entry) for entry in parts if not entry["met"]]
    if failed:
        remarks.append(f"Missed in {len(failed)} of {len(parts)}: {and_list(failed, _MOST_NAMED)}.")
    elif parts:
        remarks.append(f"Met in each of {len(parts)}.")
    return " ".join(remarks)


def _without_empty_columns(grid: Grid) -> Grid:
    kept = [n for n in range(len(grid.columns)) if any(row[n].text for row in grid.rows)]
    rows = [[row[n] for n in kept] for row in grid.rows]
    return Grid(tuple(grid.columns[n] for n in kept), rows, grid.title, essential=len(kept))


def _brief(review: Review, by_rule: dict[str, dict[str, list[Json]]]) -> Grid:
    names = review.data.names
    is_crowded = len(names) > 1 and len(by_rule) * len(names) > _MOST_LINES
    rows = []
    for rule, by_model in by_rule.items():
        shown = list(by_model)
        others = ""
        if is_crowded:
            shown = [review.model] if review.model in by_model else shown[:1]
            failing = sum(not _are_met(entries) for entries in by_model.values())
            others = f"{len(names) - failing} of {len(names)} models pass."
        for model in shown:
            entries = by_model[model]
            remark = f"{_remark(entries)} {others}".strip()
            result = _result_cell(_are_met(entries))
            rows.append([Cell(rule), Cell(model), result, _value_cell(entries[0]), Cell(remark)])
    return _without_empty_columns(Grid(("Requirement", "Model", "Result", "Value", "Remark"), rows))


def _full(entries: list[Json]) -> Grid:
    rows = [
        [
            Cell(entry["rule"]),
            Cell(entry["model"]),
            Cell(_place(entry) or "all rows"),
            _value_cell(entry),
            _result_cell(entry["met"]),
            Cell(entry["reason"] or ""),
        ]
        for entry in entries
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
        return f"{verdict} None is failed by {and_list(passing, _MOST_NAMED)}."
    return verdict


def requirements_of(ask: Asker, review: Review) -> Requirements | None:
    entries = requirements_json(ask, review)["requirements"]
    if not entries:
        return None
    by_rule: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        by_rule[entry["rule"]][entry["model"]].append(entry)
    missed = {
        name: sum(not _are_met(by_model.get(name, [])) for by_model in by_rule.values())
        for name in review.data.names
    }
    return Requirements(
        verdict=_verdict(review, len(by_rule), missed),
        are_met=not missed[review.model],
        brief=_brief(review, by_rule),
        full=_full(entries),
    )
