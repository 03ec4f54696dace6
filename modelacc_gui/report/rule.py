"""The current decision rule as SQL or Python, on the file's own columns and at full precision."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import polars as pl

from modelacc_gui.data.numbers import MISSING_NUMBERS, numbers_or_nan
from modelacc_gui.data.roles import Roles
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.review.one_class import binary_columns, labels_only
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.thresholds import chosen_threshold, review_start

_LARGEST = "1.7976931348623157e308"


@dataclass(frozen=True)
class _RawScore:
    """A model's score as its file holds it."""

    column: str
    values: Floats
    is_reversed: bool
    only_where: tuple[str, str] | None
    """In long form: the column that names the model, and the name."""


def _raw_score(review: Review) -> _RawScore:
    data = review.data
    judged = review.one_class(review.model)
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    place = data.names.index(review.model)
    given = data.input.roles
    assert isinstance(given, Roles)
    columns = given.models[place % len(given.models)]
    if columns.score_is_of_prediction or columns.by_position or judged.transform == "softmax":
        raise Unavailable(
            f"No single column of '{review.model}' gives this rule. Export the probability of "
            f"'{review.positive}' as a column, and open that."
        )
    only_where = None
    if given.model_column:
        names = as_text(data.as_read.column(given.model_column)).unique(maintain_order=True)
        only_where = (given.model_column, names[place // len(given.models)])
    model = data.models[place]
    is_reversed = judged.transform == "reverse"
    if model.values is not None:
        return _RawScore(columns.score or "", model.values, is_reversed, only_where)
    code = data.classes.index(review.positive)
    if model.class_scores[code] is None:
        code = 1 - code
        is_reversed = not is_reversed
    by_class = {find_class(label, data.classes): column for label, column in columns.class_scores}
    return _RawScore(
        by_class[data.classes[code]], np.asarray(model.class_scores[code]), is_reversed, only_where
    )


def _raw_threshold(ask: Asker, review: Review, raw: _RawScore, threshold: float) -> float:
    """The value in the file's own column that flags exactly the same rows."""
    scores = ask(binary_columns(review.one_class(review.model).on(review.data)))[1]
    if scores is raw.values:
        return threshold
    flagged = raw.values[scores >= threshold]
    return float(
        flagged.max(initial=-math.inf) if raw.is_reversed else flagged.min(initial=math.inf)
    )


@dataclass(frozen=True)
class _Spelling:
    """How a column of text writes its numbers."""

    missing: tuple[str, ...] = ()
    is_percent: bool = False
    has_commas: bool = False

    def in_own_units(self, threshold: float) -> float:
        return float(Decimal(repr(threshold)).scaleb(2)) if self.is_percent else threshold


def _spelling(table: Table, name: str) -> _Spelling:
    column = table.column(name)
    if column.dtype.is_numeric():
        return _Spelling()
    text = as_text(column).drop_nulls()
    odd = text.filter(text.cast(pl.Float64, strict=False).is_null())
    is_missing = odd.str.strip_chars().str.to_lowercase().is_in(MISSING_NUMBERS)
    written = odd.filter(~is_missing)
    percents = int(written.str.contains("%", literal=True).sum())
    spelling = _Spelling(
        missing=tuple(odd.filter(is_missing).unique().sort()),
        is_percent=percents > 0,
        has_commas=bool(written.str.contains(",", literal=True).any()),
    )
    plain = (
        written.str.replace(",", ".", literal=True)
        .str.replace("%", "", literal=True)
        .str.strip_chars()
    )
    read = plain.cast(pl.Float64, strict=False).to_numpy() / (100 if percents else 1)
    is_mixed = 0 < percents < len(text) - is_missing.sum()
    if is_mixed or not np.allclose(read, numbers_or_nan(table, written)):
        raise Unavailable(
            f"'{name}' writes its numbers in a way that a rule cannot read. Export them as plain "
            "numbers."
        )
    return spelling


def _quoted(text: str, quote: str = "'") -> str:
    return quote + text.replace(quote, 2 * quote) + quote


def _sql_number(value: float) -> str:
    """With an exponent, which makes it a double and not a decimal."""
    if math.isinf(value):
        return _LARGEST if value > 0 else f"-{_LARGEST}"
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def _as_sql(
    raw: _RawScore, spelling: _Spelling, steps: list[tuple[float, str]], otherwise: str
) -> str:
    name = _quoted(raw.column, '"')
    number = name
    if spelling.is_percent:
        number = f"REPLACE({number}, '%', '')"
    if spelling.has_commas:
        number = f"REPLACE({number}, ',', '.')"
    # A missing score gives NULL, just as its row is left out. Some databases rank NaN highest.
    missing = ", ".join(
        map(_quoted, dict.fromkeys(["nan", "-nan", *map(str.lower, spelling.missing)]))
    )
    skipped = f"{name} IS NULL OR LOWER(CAST({name} AS VARCHAR(40))) IN ({missing})"
    if raw.only_where:
        column, model = raw.only_where
        skipped += f""" OR CAST({_quoted(column, '"')} AS VARCHAR(400)) <> {_quoted(model)}"""
    relation = "<=" if raw.is_reversed else ">="
    cases = [f"WHEN {skipped} THEN NULL"]
    for threshold, label in steps:
        limit = _sql_number(spelling.in_own_units(threshold))
        cases.append(
            f"WHEN CAST({number} AS DOUBLE PRECISION) {relation} {limit} THEN {_quoted(label)}"
        )
    return f"CASE {' '.join(cases)} ELSE {_quoted(otherwise)} END"


def _as_python(
    raw: _RawScore, spelling: _Spelling, steps: list[tuple[float, str]], otherwise: str
) -> str:
    cell = f"row[{raw.column!r}]"
    number = cell
    if spelling.is_percent:
        number += ".replace('%', '')"
    if spelling.has_commas:
        number += ".replace(',', '.')"
    missing = tuple(dict.fromkeys(["none", "nan", "", *map(str.lower, spelling.missing)]))
    skipped = f"str({cell}).lower() in {missing!r}"
    if raw.only_where:
        skipped += f" or str(row[{raw.only_where[0]!r}]) != {raw.only_where[1]!r}"
    relation = "<=" if raw.is_reversed else ">="
    cases = [f"None if {skipped}"]
    for threshold, label in steps:
        own = spelling.in_own_units(threshold)
        limit = repr(own) if math.isfinite(own) else f"float('{own}')"
        cases.append(f"{label!r} if float({number}) {relation} {limit}")
    return " else ".join([*cases, repr(otherwise)])


def decision_rule(ask: Asker, review: Review, language: str) -> str:
    raw = _raw_score(review)
    threshold = chosen_threshold(ask, review, review.model).value
    steps = [(_raw_threshold(ask, review, raw, threshold), review.positive)]
    otherwise = review.negative
    if (start := review_start(ask, review, review.model)) is not None:
        steps = [(steps[0][0], "flag"), (_raw_threshold(ask, review, raw, start), "review")]
        otherwise = "pass"
    write = _as_python if language == "python" else _as_sql
    return write(raw, _spelling(review.data.as_read, raw.column), steps, otherwise)
