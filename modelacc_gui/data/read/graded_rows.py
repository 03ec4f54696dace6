"""The one table that every evaluation tool's log becomes."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl
from msgspec import Struct, field

from modelacc_gui.data.limits import check_limit, check_memory, check_shape
from modelacc_gui.data.table import Table, ToolLog, name_key, names_beside
from modelacc_gui.errors import InputError
from modelacc_gui.wording import cut_off

_TEXTS = ("prompt", "answer", "target", "explanation", "error")
_AMOUNTS = ("cost", "latency", "tokens")
_RESERVED = ("id", "model", "epoch", *_TEXTS, *_AMOUNTS)
_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_LONGEST_FACT = 2_000


class GradedRow(Struct, kw_only=True):
    """One model's one attempt at one item."""

    place: str
    id: str
    model: str = ""
    epoch: int = 1
    grades: dict[str, float | None] = field(default_factory=dict)
    prompt: str | None = None
    answer: str | None = None
    target: str | None = None
    explanation: str | None = None
    error: str | None = None
    cost: float | None = None
    latency: float | None = None
    """In seconds."""
    tokens: float | None = None
    metadata: dict[str, str] = field(default_factory=dict)


def as_grade(value: object) -> float | None:
    """None for what is no grade, which Inspect itself would count as zero."""
    if isinstance(value, str):
        if value in _LETTERS:
            return _LETTERS[value]
        if value.lower() in _WORDS:
            return _WORDS[value.lower()]
    elif not isinstance(value, int | float):
        return None
    try:
        grade = float(value)
    except (ValueError, OverflowError):
        return None
    return grade if math.isfinite(grade) else None


def grades_in(name: str, value: object) -> dict[str, float | None]:
    """A dictionary of scores is several measures."""
    if not isinstance(value, dict):
        return {name: as_grade(value)}
    grades: dict[str, float | None] = {}
    for key, each in value.items():
        grades |= grades_in(f"{name}.{key}", each)
    return grades


def as_cell(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


def scalars_in(metadata: Mapping[str, Any] | None) -> dict[str, str]:
    """What could name a segment. Long texts are cut, since whole documents are kept here too."""
    return {
        key: cut_off(as_cell(value) or "", _LONGEST_FACT)
        for key, value in (metadata or {}).items()
        if isinstance(value, str | int | float)
    }


def _keys_of(mappings: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def _names_apart(keys: Sequence[str], taken: Sequence[str], prefix: str) -> dict[str, str]:
    """A user's key never takes a name with a fixed meaning, even one that this log lacks."""
    used = set(map(name_key, taken))
    wanted = [f"{prefix}.{key}" if name_key(key) in used else key for key in keys]
    return dict(zip(keys, names_beside(taken, wanted), strict=True))


def _measures(rows: Sequence[GradedRow], first: Sequence[str], name: str) -> list[str]:
    graded = {key for row in rows for key, grade in row.grades.items() if grade is not None}
    if not graded:
        error = next((row.error for row in rows if row.error), None)
        cause = f" The first error is: {cut_off(error, 200)}" if error else ""
        raise InputError(f"No item in {name} has a grade.{cause}")
    ordered = dict.fromkeys([*first, *_keys_of(row.grades for row in rows)])
    return [key for key in ordered if key in graded]


def graded_table(
    rows: Sequence[GradedRow],
    name: str,
    *,
    tool: str,
    dataset: str = "",
    first: Sequence[str] = (),
) -> Table:
    """`first` are the measures that the log itself puts first."""
    measures = _names_apart(_measures(rows, first, name), _RESERVED, "score")
    keys = _keys_of(row.metadata for row in rows)
    facts = _names_apart(keys, [*_RESERVED, *measures.values()], "metadata")
    models = list(dict.fromkeys(row.model for row in rows))
    width = len(_RESERVED) + len(measures) + len(facts)
    check_limit("models", len(models), name)
    check_shape(len(rows), width, name)
    check_memory(len(rows), width, name)
    deciding = next(iter(measures))
    for row in rows:
        if row.grades.get(deciding) is None and not row.error:
            row.error = "Not graded."

    def column(attribute: str, kind: type[pl.DataType]) -> pl.Series:
        return pl.Series(attribute, [getattr(row, attribute) for row in rows], kind)

    columns = [column("id", pl.String)]
    if len(models) > 1:
        columns.append(column("model", pl.String))
    if len({row.epoch for row in rows}) > 1:
        columns.append(column("epoch", pl.Int64))
    for key, title in measures.items():
        columns.append(pl.Series(title, [row.grades.get(key) for row in rows], pl.Float64))
    recorded = [column(each, pl.String) for each in _TEXTS]
    recorded += [column(each, pl.Float64) for each in _AMOUNTS]
    columns += [each for each in recorded if each.count()]
    for key, title in facts.items():
        columns.append(pl.Series(title, [row.metadata.get(key) for row in rows], pl.String))
    log = ToolLog(
        tool=tool,
        task="graded",
        model=models[0] if len(models) == 1 else "",
        dataset=dataset,
        id="id",
        model_column="model" if len(models) > 1 else "",
        grades=tuple(measures.values()),
    )
    places = [row.place for row in rows]
    return Table(pl.DataFrame(columns), lambda row, _: places[row], log=log)
